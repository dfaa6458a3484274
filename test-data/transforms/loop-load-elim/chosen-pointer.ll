; passes: loop-load-elim
; count: 2 select in @greatest
; count: 1 select in @overwritten
; The second loop may change what the best pointer leads to.

define ptr @greatest(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %best = phi ptr [ %a, %entry ], [ %choice, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i8 %i
  %most = load i32, ptr %best
  %x = load i32, ptr %p, !range !0
  %less = icmp slt i32 %most, %x
  %choice = select i1 %less, ptr %p, ptr %best
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr %choice
}

define ptr @overwritten(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %best = phi ptr [ %a, %entry ], [ %choice, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %p = getelementptr i32, ptr %a, i8 %i
  %most = load i32, ptr %best
  %x = load i32, ptr %p
  store i32 0, ptr %p
  %less = icmp slt i32 %most, %x
  %choice = select i1 %less, ptr %p, ptr %best
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr %choice
}

!0 = !{i32 0, i32 16}
