; passes: indvars
; remark: widened
; The guard and the count show that the counter does not wrap.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(ptr %p, i32 %from, i32 %n) {
entry:
  %enter = icmp ult i32 %from, %n
  br i1 %enter, label %before, label %skip
skip:
  ret void
before:
  br label %loop
loop:
  %i = phi i32 [ %from, %before ], [ %next, %loop ]
  %index = zext i32 %i to i64
  %slot = getelementptr inbounds i32, ptr %p, i64 %index
  store i32 1, ptr %slot
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
