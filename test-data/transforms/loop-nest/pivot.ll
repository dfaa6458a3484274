; passes: loop-nest
; remark: split at the iteration that overwrites
; call: @f(buffer0+16, 12, 20)
; call: @f(buffer0+16, 12, 22)
; call: @f(buffer0+16, 12, 254)
; call: @f(buffer0+16, 12, 48)
; call: @f(buffer0+16, 12, 100)
; The pivot may be any element of the row, lie between two, reach in from below, or be outside.

define void @f(ptr %a, i4 noundef %last, i8 noundef %offset) {
entry:
  %n = zext i4 %last to i64
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = getelementptr [16 x i32], ptr %a, i64 %i
  %pivot = getelementptr i8, ptr %row, i8 %offset
  br label %inner
inner:
  %j = phi i64 [ 0, %outer ], [ %j.next, %inner ]
  %at = getelementptr i32, ptr %row, i64 %j
  %x = load i32, ptr %pivot, align 1
  %old = load i32, ptr %at, align 1
  %new = add i32 %old, %x
  store i32 %new, ptr %at, align 1
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j, %n
  br i1 %j.more, label %inner, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 9
  br i1 %i.more, label %outer, label %done
done:
  ret void
}
