; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: yes
; `reassoc` allows a sum for each lane.

define float @f(ptr %a, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi float [ 0.0, %entry ], [ %new, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %term = sitofp i32 %x to float
  %new = fadd reassoc float %sum, %term
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret float %new
}
