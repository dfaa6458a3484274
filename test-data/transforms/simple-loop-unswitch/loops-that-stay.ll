; passes: simple-loop-unswitch
; options: unswitch_budget=2
; changes: no
; remark: would be over the budget
; remark: optsize
; remark: its calls cost more

declare void @use(i32)

define void @large(ptr %a, i8 %count, i1 %flag) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  br i1 %flag, label %double, label %latch
double:
  %twice = shl i32 %x, 1
  br label %latch
latch:
  %y = phi i32 [ %twice, %double ], [ 7, %loop ]
  store i32 %y, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @small(ptr %a, i8 %count, i1 %flag) optsize {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  br i1 %flag, label %double, label %latch
double:
  %twice = shl i32 %x, 1
  br label %latch
latch:
  %y = phi i32 [ %twice, %double ], [ 7, %loop ]
  store i32 %y, ptr %at
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @calls(ptr %a, i8 %count, i1 %flag) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  br i1 %flag, label %double, label %latch
double:
  %twice = shl i32 %x, 1
  br label %latch
latch:
  %y = phi i32 [ %twice, %double ], [ 7, %loop ]
  store i32 %y, ptr %at
  call void @use(i32 %y)
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
