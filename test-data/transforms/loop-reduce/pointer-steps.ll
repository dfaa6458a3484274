; passes: loop-reduce
; count: 2 phi ptr
; count: 2 phi
; Each array gets a pointer, and the counter goes.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(ptr %p, ptr %q, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i16, ptr %q, i64 %i
  %short = load i16, ptr %from
  %long = sext i16 %short to i32
  %slot = getelementptr inbounds i32, ptr %p, i64 %i
  store i32 %long, ptr %slot
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
