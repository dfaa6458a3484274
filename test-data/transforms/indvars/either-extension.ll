; passes: indvars
; count: 0 zext
; count: 0 trunc
; count: 1 phi
; The counter is never negative, so one wide counter serves both extensions and the test.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(ptr %p, i32 %n, i32 %shift) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %plain = zext i32 %i to i64
  %moved = sub nsw i32 %i, %shift
  %back = sext i32 %moved to i64
  %slot = getelementptr inbounds i32, ptr %p, i64 %plain
  store i32 1, ptr %slot
  %other = getelementptr inbounds i32, ptr %p, i64 %back
  store i32 2, ptr %other
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
