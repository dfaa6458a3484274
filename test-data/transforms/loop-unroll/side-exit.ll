; passes: loop-unroll
; options: max_unroll_count=2
; remark: with a remainder loop
; Each copy keeps the search's own exit.
define i32 @f(ptr %p, i32 %n, i32 %key) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %slot = getelementptr i32, ptr %p, i32 %i
  %item = load i32, ptr %slot
  %found = icmp eq i32 %item, %key
  br i1 %found, label %done, label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ %i, %loop ], [ -1, %latch ]
  ret i32 %result
}
