; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 1 @llvm.smin.v4i16
; C takes the minimum of two shorts as ints.

define i16 @f(ptr %a, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %least = phi i16 [ 9, %entry ], [ %new, %loop ]
  %x.at = getelementptr inbounds i16, ptr %a, i64 %i
  %x = load i16, ptr %x.at, align 1
  %wide = sext i16 %x to i32
  %old = sext i16 %least to i32
  %min = call i32 @llvm.smin.i32(i32 %wide, i32 %old)
  %new = trunc i32 %min to i16
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i16 %new
}

declare i32 @llvm.smin.i32(i32, i32)
