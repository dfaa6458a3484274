; passes: loop-reduce
; count: 1 mul
; The product that exists is the step, and the one in the loop goes.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(ptr %p, i64 %w, i64 %h, i64 %n) {
entry:
  %plane = mul nuw nsw i64 %w, %h
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %offset = mul i64 %i, %plane
  %slot = getelementptr i8, ptr %p, i64 %offset
  store i8 1, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
