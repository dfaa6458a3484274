; passes: loop-reduce
; remark: replaced 1 value by steps
; count: 1 freeze
; Twice the factor is even. A sum of two uses of it need not be.
define void @f(ptr %out) {
entry:
  %slot = alloca i32
  %factor = load i32, ptr %slot
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %i, %factor
  store i32 %product, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
