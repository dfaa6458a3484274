; passes: indvars
; count: 1 phi
; remark: moved the exit test
; %left only counts down to the exit, which %i can decide as well.
define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %left = phi i32 [ %n, %entry ], [ %fewer, %loop ]
  store volatile i32 %i, ptr %p
  %next = add nsw i32 %i, 1
  %fewer = add i32 %left, -1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
