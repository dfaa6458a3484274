; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 1 @llvm.uadd.sat.v4i8
; count: 0 <4 x i32>
; The sum is never widened.

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x.at = getelementptr inbounds i8, ptr %a, i64 %i
  %x = load i8, ptr %x.at, align 1
  %y.at = getelementptr inbounds i8, ptr %b, i64 %i
  %y = load i8, ptr %y.at, align 1
  %wide.x = zext i8 %x to i32
  %wide.y = zext i8 %y to i32
  %sum = add nsw i32 %wide.x, %wide.y
  %over = icmp sgt i32 %sum, 255
  %clamped = select i1 %over, i32 255, i32 %sum
  %byte = trunc i32 %clamped to i8
  %to = getelementptr inbounds i8, ptr %a, i64 %i
  store i8 %byte, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
