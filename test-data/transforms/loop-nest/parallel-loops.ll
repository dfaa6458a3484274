; passes: loop-nest
; count: 2 !llvm.access.group in @independent_rows
; count: 2 !llvm.access.group in @independent_columns
; remark: unrolled and jammed
; no-remark: best order
; Both jammed loops carry a dependence through memory, so neither may be said to be parallel. Only the
; old loops, which run what the strips leave, keep their groups.

define void @independent_rows(ptr %a) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 1, %entry ], [ %i.next, %row.done ]
  %row = getelementptr inbounds [16 x i32], ptr %a, i64 %i
  br label %columns
columns:
  %j = phi i64 [ 1, %rows ], [ %j.next, %columns ]
  %mixed = phi i32 [ 1, %rows ], [ %mixed.next, %columns ]
  %to = getelementptr inbounds i32, ptr %row, i64 %j
  %from = getelementptr inbounds i32, ptr %to, i64 -1
  %x = load i32, ptr %from, !llvm.access.group !0
  %scaled = mul i32 %mixed, 3
  %mixed.next = xor i32 %scaled, %x
  store i32 %mixed.next, ptr %to, !llvm.access.group !0
  %j.next = add nuw nsw i64 %j, 1
  %more.columns = icmp ult i64 %j.next, 16
  br i1 %more.columns, label %columns, label %row.done
row.done:
  %i.next = add nuw nsw i64 %i, 1
  %more.rows = icmp ult i64 %i.next, 12
  br i1 %more.rows, label %rows, label %done, !llvm.loop !1
done:
  ret void
}

define void @independent_columns(ptr %a) {
entry:
  br label %rows
rows:
  %i = phi i64 [ 1, %entry ], [ %i.next, %row.done ]
  %row = getelementptr inbounds [16 x i32], ptr %a, i64 %i
  br label %columns
columns:
  %j = phi i64 [ 1, %rows ], [ %j.next, %columns ]
  %mixed = phi i32 [ 1, %rows ], [ %mixed.next, %columns ]
  %to = getelementptr inbounds i32, ptr %row, i64 %j
  %from = getelementptr inbounds i32, ptr %to, i64 -17
  %x = load i32, ptr %from, !llvm.access.group !2
  %scaled = mul i32 %mixed, 3
  %mixed.next = xor i32 %scaled, %x
  store i32 %mixed.next, ptr %to, !llvm.access.group !2
  %j.next = add nuw nsw i64 %j, 1
  %more.columns = icmp ult i64 %j.next, 16
  br i1 %more.columns, label %columns, label %row.done, !llvm.loop !3
row.done:
  %i.next = add nuw nsw i64 %i, 1
  %more.rows = icmp ult i64 %i.next, 12
  br i1 %more.rows, label %rows, label %done
done:
  ret void
}

!0 = distinct !{}
!1 = distinct !{!1, !{!"llvm.loop.parallel_accesses", !0}}
!2 = distinct !{}
!3 = distinct !{!3, !{!"llvm.loop.parallel_accesses", !2}}
