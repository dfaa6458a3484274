; passes: indvars
; count: 0 ret i32 %alike
; The first minimum is poison from 4 on, so what is made of it cannot stand in for the sum.
@kept = global i32 0
define i32 @f(i32 noundef %x, i32 noundef %step) {
entry:
  %size = call i32 @llvm.umin.i32(i32 range(i32 0, 4) %x, i32 9)
  %alike = mul i32 %size, %step
  store i32 %alike, ptr @kept
  %n = call i32 @llvm.umin.i32(i32 %x, i32 9)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %more = add i32 %sum, %step
  %next = add i32 %i, 1
  %again = icmp ne i32 %i, %n
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %sum
}
