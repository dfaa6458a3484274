; passes: loop-vectorize
; options: forced_vector_width=4
; `%floor` is the element before, or three. It looks like a running maximum, but is none.
define i32 @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %floor = phi i32 [ 0, %entry ], [ %clamped, %loop ]
  %rise = phi i32 [ -1, %entry ], [ %latest, %loop ]
  %at = getelementptr inbounds i32, ptr %p, i32 %i
  %x = load i32, ptr %at
  %rises = icmp sgt i32 %x, %floor
  %latest = select i1 %rises, i32 %i, i32 %rise
  %clamped = call i32 @llvm.smax.i32(i32 %x, i32 3)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 %latest
}
