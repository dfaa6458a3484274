; passes: indvars
; count: 1 zext
; The counter may be negative, where its zero extension is not the wide counter.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define void @f(ptr %p, i32 %from, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %from, %entry ], [ %next, %loop ]
  %signed = sext i32 %i to i64
  %unsigned = zext i32 %i to i64
  %slot = getelementptr i64, ptr %p, i64 %signed
  store i64 %unsigned, ptr %slot
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
