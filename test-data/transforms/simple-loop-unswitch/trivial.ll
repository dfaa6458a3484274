; passes: simple-loop-unswitch
; options: unswitch_budget=0
; remark: moved 2 invariant exits before it
; count: 0 freeze
; The checks leave the loop, and the load that they guarded follows. After a store they stay.

define i64 @checks(ptr noalias %a, ptr %b, i8 %count, i1 %first, i1 %second) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 %first, label %second_check, label %fail
second_check:
  br i1 %second, label %fail, label %latch
fail:
  %where = phi i64 [ %i, %loop ], [ -1, %second_check ]
  ret i64 %where
latch:
  %x = load i32, ptr %b
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 -2
}

define i64 @after_a_store(ptr noalias %a, ptr %b, i8 %count, i1 %first, i1 %second) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  store i32 1, ptr %a
  br i1 %first, label %second_check, label %fail
second_check:
  br i1 %second, label %fail, label %latch
fail:
  %where = phi i64 [ %i, %loop ], [ -1, %second_check ]
  ret i64 %where
latch:
  %x = load i32, ptr %b
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i64 -2
}
