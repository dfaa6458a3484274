; passes: default
; count: 0 alloca
; count: 0 load
; The counter's address comes out of a struct that is loaded whole.
target datalayout = "e-i64:64-n8:16:32:64"

define i8 @f(i8 %n) {
entry:
  %holder = alloca { ptr, i8 }, align 8
  %counter = alloca i8
  %limit.at = getelementptr inbounds { ptr, i8 }, ptr %holder, i32 0, i32 1
  store i8 0, ptr %counter
  store ptr %counter, ptr %holder
  store i8 %n, ptr %limit.at
  br label %head
head:
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %body ]
  %whole = load { ptr, i8 }, ptr %holder
  %at = extractvalue { ptr, i8 } %whole, 0
  %i = load i8, ptr %at
  %limit = extractvalue { ptr, i8 } %whole, 1
  %more = icmp slt i8 %i, %limit
  br i1 %more, label %body, label %exit
body:
  %sum.next = add i8 %sum, %i
  %i.next = add nsw i8 %i, 1
  store i8 %i.next, ptr %at
  br label %head
exit:
  ret i8 %sum
}
