; passes: loop-reduce
; count: 1 phi
; Four streams with one step share one index.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(ptr %a, ptr %b, ptr %c, ptr %d, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %a.slot = getelementptr inbounds i32, ptr %a, i64 %i
  store i32 0, ptr %a.slot
  %b.slot = getelementptr inbounds i32, ptr %b, i64 %i
  store i32 1, ptr %b.slot
  %c.slot = getelementptr inbounds i32, ptr %c, i64 %i
  store i32 2, ptr %c.slot
  %d.slot = getelementptr inbounds i32, ptr %d, i64 %i
  store i32 3, ptr %d.slot
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
