; passes: hoist
; changes: yes
; call: @f(poison, 0)
; The loop may end before the call, so `noundef` does not hold in front of it.

define i32 @f(i32 %a, i2 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i2 [ 0, %entry ], [ %next, %body ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %body ]
  %is_done = icmp eq i2 %i, %n
  br i1 %is_done, label %exit, label %body
body:
  %ones = call noundef i32 @llvm.ctpop.i32(i32 %a)
  %sum.next = add i32 %sum, %ones
  %next = add i2 %i, 1
  br label %loop
exit:
  ret i32 %sum
}
