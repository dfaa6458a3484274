; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 1 freeze <4 x i1>
; call: @f(buffer0+0, 200)
; The test is poison for a zero, but a later match replaces that result.

define i32 @f(ptr %a, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %last = phi i32 [ 0, %entry ], [ %new, %loop ]
  %x.at = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %x.at, align 1
  %less = sub nuw i32 %x, 1
  %match = icmp ugt i32 %less, 9
  %new = select i1 %match, i32 %x, i32 %last
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret i32 %new
}
