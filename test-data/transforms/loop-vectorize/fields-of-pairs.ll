; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 2 load <4 x i32>
; count: 2 store <4 x i32>
; Two loads share their vectors, and two stores become whole vectors again.

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %even = shl nsw i64 %i, 1
  %odd = add nsw i64 %even, 1
  %x.at = getelementptr inbounds i32, ptr %b, i64 %even
  %x = load i32, ptr %x.at, align 1
  %y.at = getelementptr inbounds i32, ptr %b, i64 %odd
  %y = load i32, ptr %y.at, align 1
  %to = getelementptr inbounds i32, ptr %a, i64 %even
  store i32 %y, ptr %to, align 1
  %to.odd = getelementptr inbounds i32, ptr %a, i64 %odd
  store i32 %x, ptr %to.odd, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
