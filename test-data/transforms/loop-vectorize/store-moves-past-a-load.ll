; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: yes
; call: @f(buffer0+1024, buffer0+1024, 12)
; The first store waits for the second, so the check must also rule out a load of the same iteration.

define void @f(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = getelementptr inbounds [2 x i32], ptr %a, i64 %i, i64 0
  store i32 77, ptr %first, align 4
  %from = getelementptr inbounds [2 x i32], ptr %b, i64 %i, i64 0
  %x = load i32, ptr %from, align 4
  %second = getelementptr inbounds [2 x i32], ptr %a, i64 %i, i64 1
  store i32 %x, ptr %second, align 4
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
