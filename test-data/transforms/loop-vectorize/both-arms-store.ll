; passes: loop-vectorize
; options: forced_vector_width=4 forced_interleave_count=1
; count: 1 store <4 x i32>
; call: @f(buffer0+1020, buffer0+1024, 19)
; call: @f(buffer0+1024, buffer0+1024, 19)
; call: @f(buffer0+1025, buffer0+1024, 19)
; call: @f(buffer0+1028, buffer0+1024, 19)
; call: @f(buffer0+1036, buffer0+1024, 19)
; call: @f(buffer0+1039, buffer0+1024, 19)
; call: @f(buffer0+1040, buffer0+1024, 19)
; Each iteration stores, so one store of a select does.

define void @f(ptr %a, ptr %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %x.at, align 1
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %big = icmp ugt i32 %x, 7
  br i1 %big, label %then, label %else

then:
  store i32 1, ptr %to, align 1
  br label %latch

else:
  store i32 %x, ptr %to, align 1
  br label %latch

latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
