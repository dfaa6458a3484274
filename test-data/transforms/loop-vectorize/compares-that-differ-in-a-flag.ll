; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; changes: yes
; call: @f(buffer0, buffer1, buffer2, 12)
; Both comparisons narrow to one. The select must not become a minimum of %xn, which is poison for
; the very bytes for which it takes %y.

define void @f(ptr noalias %a, ptr noalias %b, ptr noalias %out, i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %pa = getelementptr inbounds i8, ptr %a, i64 %i
  %pb = getelementptr inbounds i8, ptr %b, i64 %i
  %xb = load i8, ptr %pa
  %yb = load i8, ptr %pb
  %x = zext i8 %xb to i32
  %xn = zext nneg i8 %xb to i32
  %y = zext i8 %yb to i32
  %less = icmp ult i32 %x, %y
  %also = icmp ult i32 %xn, %y
  %safe = freeze i1 %also
  %bit = zext i1 %safe to i32
  %none = and i32 %bit, 2
  %min = select i1 %less, i32 %xn, i32 %y
  %both = add i32 %none, %min
  %po = getelementptr inbounds i32, ptr %out, i64 %i
  store i32 %both, ptr %po
  %next = add nuw nsw i64 %i, 1
  %again = icmp ult i64 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}
