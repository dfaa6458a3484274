; The test is hidden behind `llvm.expect`, as `__builtin_expect` leaves it.
define void @f(i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %more = icmp ne i64 %next, %n
  %number = zext i1 %more to i64
  %likely = call i64 @llvm.expect.i64(i64 %number, i64 1)
  %stop = icmp eq i64 %likely, 0
  br i1 %stop, label %done, label %loop
done:
  ret void
}
