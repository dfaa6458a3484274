; passes: simple-loop-unswitch
; count: 1 freeze in @may_be_poison
; count: 0 freeze in @defined
; count: 2 store in @defined
; count: 1 freeze in @one_side
; remark: made a version for each outcome
; call: @one_side(buffer0, 1, poison)

define void @defined(ptr %a, i8 %count, i1 noundef %flag) {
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

define void @may_be_poison(ptr %a, i8 %count, i1 %flag) {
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

define void @one_side(ptr %a, i8 %count, i1 %flag) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %is_late = icmp ugt i64 %i, 2
  %both = select i1 %is_late, i1 %flag, i1 false
  %at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %at
  br i1 %both, label %double, label %latch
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
