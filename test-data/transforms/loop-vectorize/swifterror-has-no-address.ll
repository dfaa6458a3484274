; passes: loop-vectorize
; options: forced_vector_width=4
; count: 0 ptrtoint in @f
; A check that %error lies apart from the array would need its address.
define swiftcc void @f(ptr %array, ptr swifterror %error) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr inbounds i32, ptr %array, i64 %i
  %old = load i32, ptr %at
  %new = add i32 %old, 1
  store i32 %new, ptr %at
  store ptr null, ptr %error
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret void
}
