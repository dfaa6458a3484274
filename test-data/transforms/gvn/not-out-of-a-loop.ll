; passes: gvn
; changes: no
; Reuse would tie the code after the loop to the code inside it.
define i32 @f(i32 %x, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %inside = mul i32 %x, %x
  store i32 %inside, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %after = mul i32 %x, %x
  ret i32 %after
}
