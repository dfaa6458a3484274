; passes: inline
; count: 1 @llvm.lifetime.start.p0 in @f
; The variable is alive when the callee begins. With no start, it would be dead in the second round.
declare void @llvm.lifetime.end.p0(ptr)

define void @put(ptr %place, i32 %x) noinline {
  store i32 %x, ptr %place
  ret void
}

define i32 @callee(i32 %x) {
  %variable = alloca i32
  call void @put(ptr %variable, i32 %x)
  %y = load i32, ptr %variable
  call void @llvm.lifetime.end.p0(ptr %variable)
  ret i32 %y
}

define i32 @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %same = call i32 @callee(i32 %i)
  %next = add i32 %same, 1
  %again = icmp ult i32 %next, 3
  br i1 %again, label %loop, label %done
done:
  ret i32 %next
}
