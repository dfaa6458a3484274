; passes: loop-vectorize
; changes: no
; remark: no masked store
; To write back what was there would race with another thread.

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %x.at = getelementptr inbounds i32, ptr %b, i64 %i
  %x = load i32, ptr %x.at, align 1
  %big = icmp ugt i32 %x, 7
  br i1 %big, label %then, label %latch

then:
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 %x, ptr %to, align 1
  br label %latch

latch:
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}
