; The counter becomes 1 only when it overflows, so it passes 1 without ending the loop.
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
define i32 @f() noinline {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %loop ]
  %rounds = phi i32 [ 0, %entry ], [ %rounds.next, %loop ]
  %pair = call { i4, i1 } @llvm.uadd.with.overflow.i4(i4 %i, i4 3)
  %sum = extractvalue { i4, i1 } %pair, 0
  %overflowed = extractvalue { i4, i1 } %pair, 1
  %next = select i1 %overflowed, i4 1, i4 %sum
  %rounds.next = add i32 %rounds, 1
  %more = icmp ne i4 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %rounds.next
}
define i32 @main() {
  %r = call i32 @f()
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
