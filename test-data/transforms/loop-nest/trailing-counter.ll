; passes: loop-nest
; call: @f(buffer0, buffer1, -128)
; %before trails %i, and is poison on the first iteration alone if %from is the least number.

define void @f(ptr noalias %a, ptr noalias %out, i8 noundef %from) {
entry:
  %below = add nsw i8 %from, -1
  br label %outer
outer:
  %row = phi i64 [ 0, %entry ], [ %row.next, %latch ]
  %i = phi i8 [ %from, %entry ], [ %i.next, %latch ]
  %before = phi i8 [ %below, %entry ], [ %i, %latch ]
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %at = getelementptr i32, ptr %a, i64 %j
  %old = load i32, ptr %at
  %new = add i32 %old, 1
  store i32 %new, ptr %at
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 9
  br i1 %j.more, label %inner, label %latch
latch:
  %to = getelementptr i8, ptr %out, i64 %row
  store i8 %before, ptr %to
  %i.next = add i8 %i, 1
  %row.next = add nsw i64 %row, 1
  %more = icmp ult i64 %row.next, 9
  br i1 %more, label %outer, label %done
done:
  ret void
}
