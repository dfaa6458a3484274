; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: yes
; call: @f(buffer0+0, buffer1+4068, 4)
; The last even element ends the buffer, so no vector may reach beyond it.

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %even = shl nsw i64 %i, 1
  %x.at = getelementptr inbounds i32, ptr %b, i64 %even
  %x = load i32, ptr %x.at, align 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 1
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
