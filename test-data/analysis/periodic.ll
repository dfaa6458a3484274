; A flip-flop, a masked counter, a trailing counter and a conditional one.
define void @f(i32 %a, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %flip = phi i32 [ %a, %entry ], [ %flop, %loop ]
  %ring = phi i32 [ 0, %entry ], [ %masked, %loop ]
  %behind = phi i32 [ -1, %entry ], [ %i, %loop ]
  %hits = phi i32 [ 0, %entry ], [ %hits.next, %loop ]
  %flop = sub i32 10, %flip
  %bumped = add i32 %ring, 1
  %masked = and i32 %bumped, 7
  %seen = load volatile i1, ptr %p
  %one = zext i1 %seen to i32
  %hits.next = add i32 %hits, %one
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
