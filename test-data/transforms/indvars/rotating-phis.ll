; passes: indvars,loop-deletion
; count: 0 %more
; call: @three(4, 1, poison, poison)
; Phis that pass their values round have an exit value, even if the others are poison.

define i32 @three(i8 %count, i32 %a.start, i32 %b.start, i32 %c.start) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ %a.start, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b.start, %entry ], [ %c, %loop ]
  %c = phi i32 [ %c.start, %entry ], [ %a, %loop ]
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %a, %loop ]
  ret i32 %result
}

define i32 @four(i8 %count, i32 %a.start, i32 %b.start, i32 %c.start, i32 %d.start) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a = phi i32 [ %a.start, %entry ], [ %b, %loop ]
  %b = phi i32 [ %b.start, %entry ], [ %c, %loop ]
  %c = phi i32 [ %c.start, %entry ], [ %d, %loop ]
  %d = phi i32 [ %d.start, %entry ], [ %a, %loop ]
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %a, %loop ]
  ret i32 %result
}
