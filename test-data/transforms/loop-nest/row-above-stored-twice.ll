; passes: loop-nest
; remark: with 1 element handed on in registers
; call: @once(buffer0+64, 9, 5)
; call: @twice(buffer0+64, 9, 5)
; Each copy of the jammed loop loads what the copy before has stored. In @twice a second store
; changes a byte of that, so the loads stay.

define void @once(ptr %a, i4 noundef %rows, i4 noundef %columns) {
entry:
  %m = zext i4 %rows to i64
  %n = zext i4 %columns to i64
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = getelementptr inbounds [16 x i32], ptr %a, i64 %i
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %left = phi i32 [ 1, %outer ], [ %new, %inner ]
  %own = getelementptr inbounds i32, ptr %row, i64 %k
  %above = getelementptr inbounds i32, ptr %own, i64 -16
  %x = load i32, ptr %above
  %scaled = mul i32 %left, 3
  %new = add i32 %scaled, %x
  store i32 %new, ptr %own
  %k.next = add nsw i64 %k, 1
  %k.more = icmp ult i64 %k, %n
  br i1 %k.more, label %inner, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i, %m
  br i1 %i.more, label %outer, label %done, !llvm.loop !0
done:
  ret void
}

define void @twice(ptr %a, i4 noundef %rows, i4 noundef %columns) {
entry:
  %m = zext i4 %rows to i64
  %n = zext i4 %columns to i64
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = getelementptr inbounds [16 x i32], ptr %a, i64 %i
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %left = phi i32 [ 1, %outer ], [ %new, %inner ]
  %own = getelementptr inbounds i32, ptr %row, i64 %k
  %above = getelementptr inbounds i32, ptr %own, i64 -16
  %x = load i32, ptr %above
  %scaled = mul i32 %left, 3
  %new = add i32 %scaled, %x
  store i32 %new, ptr %own
  store i8 7, ptr %own
  %k.next = add nsw i64 %k, 1
  %k.more = icmp ult i64 %k, %n
  br i1 %k.more, label %inner, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i, %m
  br i1 %i.more, label %outer, label %done, !llvm.loop !0
done:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.vectorize.enable", i1 false}}
