; passes: mem2reg
; count: 0 alloca
; count: 2 phi
; Only the two variables that the loop carries get phis.
define i32 @f(i8 %n) {
entry:
  %i = alloca i8
  %sum = alloca i32
  %square = alloca i32
  store i8 0, ptr %i
  store i32 0, ptr %sum
  br label %test
test:
  %now = load i8, ptr %i
  %more = icmp slt i8 %now, %n
  br i1 %more, label %body, label %exit
body:
  call void @llvm.lifetime.start.p0(ptr %square)
  %wide = sext i8 %now to i32
  %product = mul i32 %wide, %wide
  store i32 %product, ptr %square
  %old = load i32, ptr %sum
  %term = load i32, ptr %square
  %new = add i32 %old, %term
  store i32 %new, ptr %sum
  call void @llvm.lifetime.end.p0(ptr %square)
  %next = add i8 %now, 1
  store i8 %next, ptr %i
  br label %test
exit:
  %result = load i32, ptr %sum
  ret i32 %result
}
