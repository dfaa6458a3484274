; passes: loop-load-elim
; count: 1 load in @itself
; count: 3 select in @swapped
; The rival's own address may be a choice, and may even be the same one.

define ptr @swapped(ptr %a, ptr %b, i8 %n) {
entry:
  br label %loop
loop:
  %one = phi ptr [ %a, %entry ], [ %one.next, %loop ]
  %other = phi ptr [ %b, %entry ], [ %other.next, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %one
  %y = load i32, ptr %other
  %less = icmp slt i32 %x, %y
  %after = getelementptr i32, ptr %other, i8 1
  %one.next = select i1 %less, ptr %other, ptr %one
  %other.next = select i1 %less, ptr %one, ptr %after
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret ptr %one.next
}

define i32 @itself(ptr %a, i8 %n) {
entry:
  br label %loop
loop:
  %p = phi ptr [ %a, %entry ], [ %same, %loop ]
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %x = load i32, ptr %p
  %is_small = icmp slt i32 %x, 8
  %same = select i1 %is_small, ptr %p, ptr %p
  %next = add i8 %i, 1
  %more = icmp slt i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %x
}
