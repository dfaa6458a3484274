; passes: loop-nest
; remark: interchanged
; There are 32^6 ways from the stored value back to the counter, and the planner must not take each.
%deep = type [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x i8]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]

define void @f(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %g0 = getelementptr %deep, ptr null, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j, i64 %j
  %v0 = ptrtoint ptr %g0 to i64
  %g1 = getelementptr %deep, ptr null, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0, i64 %v0
  %v1 = ptrtoint ptr %g1 to i64
  %g2 = getelementptr %deep, ptr null, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1, i64 %v1
  %v2 = ptrtoint ptr %g2 to i64
  %g3 = getelementptr %deep, ptr null, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2, i64 %v2
  %v3 = ptrtoint ptr %g3 to i64
  %g4 = getelementptr %deep, ptr null, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3, i64 %v3
  %v4 = ptrtoint ptr %g4 to i64
  %g5 = getelementptr %deep, ptr null, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4, i64 %v4
  %v5 = ptrtoint ptr %g5 to i64
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr [20 x i64], ptr %a, i64 %i, i64 %j
  store i64 %v5, ptr %at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 9
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 20
  br i1 %j.more, label %outer, label %done
done:
  ret void
}
