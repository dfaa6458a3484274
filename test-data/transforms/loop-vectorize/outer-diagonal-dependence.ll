; passes: loop-vectorize
; options: forced_interleave_count=2
; changes: no
; remark: depends on the iteration before
; The next column needs this one's next row, which lanes in step would not have stored yet.

define void @f(ptr %a, i32 noundef %size) {
entry:
  %n = sext i32 %size to i64
  %any = icmp sgt i32 %size, 0
  br i1 %any, label %outer, label %done

outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner

inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %row = mul nsw i64 %k, 32
  %index = add nsw i64 %row, %j
  %below = add nsw i64 %index, 32
  %left = add nsw i64 %below, -1
  %from = getelementptr inbounds float, ptr %a, i64 %left
  %x = load float, ptr %from, align 4
  %to = getelementptr inbounds float, ptr %a, i64 %index
  store float %x, ptr %to, align 4
  %k.next = add nsw i64 %k, 1
  %more = icmp slt i64 %k.next, %n
  br i1 %more, label %inner, label %latch

latch:
  %j.next = add nsw i64 %j, 1
  %again = icmp slt i64 %j.next, %n
  br i1 %again, label %outer, label %done

done:
  ret void
}
