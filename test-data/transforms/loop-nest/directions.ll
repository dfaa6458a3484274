; passes: loop-nest
; remark: @above: loop %outer: loop-nest: changed: unrolled and jammed 2 iterations, with 1 element
; remark: it would reverse the flow dependence of %from at distance (1, -1)
; A row may depend on the element above, but not on the one after that.

@a = global [12 x [12 x i32]] zeroinitializer

define void @above(i32 %seed) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add nsw i64 %i, 1
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %left = phi i32 [ %seed, %outer ], [ %new, %inner ]
  %from = getelementptr inbounds [12 x i32], ptr @a, i64 %i, i64 %k
  %to = getelementptr inbounds [12 x i32], ptr @a, i64 %i.next, i64 %k
  %x = load i32, ptr %from
  %scaled = mul i32 %left, 3
  %new = add i32 %scaled, %x
  store i32 %new, ptr %to
  %k.next = add nsw i64 %k, 1
  %k.more = icmp ult i64 %k.next, 11
  br i1 %k.more, label %inner, label %latch
latch:
  %i.more = icmp ult i64 %i.next, 11
  br i1 %i.more, label %outer, label %done
done:
  ret void
}

define void @above_and_after(i32 %seed) {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add nsw i64 %i, 1
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %left = phi i32 [ %seed, %outer ], [ %new, %inner ]
  %k.next = add nsw i64 %k, 1
  %from = getelementptr inbounds [12 x i32], ptr @a, i64 %i, i64 %k.next
  %to = getelementptr inbounds [12 x i32], ptr @a, i64 %i.next, i64 %k
  %x = load i32, ptr %from
  %scaled = mul i32 %left, 3
  %new = add i32 %scaled, %x
  store i32 %new, ptr %to
  %k.more = icmp ult i64 %k.next, 11
  br i1 %k.more, label %inner, label %latch
latch:
  %i.more = icmp ult i64 %i.next, 11
  br i1 %i.more, label %outer, label %done
done:
  ret void
}
