; passes: indvars
; call: @f(1, 5)
; count: 0 ret i32 %alike
; In `i1`, the argument that asks for poison has the type of the result, like any operand.
define i32 @f(i1 noundef %x, i32 noundef %step) {
entry:
  %size = call i1 @llvm.abs.i1(i1 %x, i1 true)
  %wide = zext i1 %size to i32
  %alike = mul i32 %wide, %step
  store i32 %alike, ptr @kept
  %n = zext i1 %x to i32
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

@kept = global i32 0
