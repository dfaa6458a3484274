; passes: assert-dependences
; count: 2 addrspacecast
; The table and the message lie where the layout has the stack.
target datalayout = "A5"

define void @f(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr %a, i64 %i
  store i8 1, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
