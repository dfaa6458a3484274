; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; remark: at run time
; call: @f(buffer0+0, buffer1+0, 250, 12)
; The byte index is consecutive only while it does not pass 255.

define void @f(ptr noalias %a, ptr noalias %b, i8 %from, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %low = trunc i64 %i to i8
  %byte = add i8 %low, %from
  %j = zext i8 %byte to i64
  %x.at = getelementptr inbounds i32, ptr %b, i64 %j
  %x = load i32, ptr %x.at, align 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
