; A guarded loop with an address, a sum and a select that is a maximum.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define i32 @f(ptr %p, i32 %n, i32 %floor) {
entry:
  %enter = icmp sgt i32 %n, 0
  br i1 %enter, label %before, label %skip
skip:
  ret i32 0
before:
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %sum = phi i32 [ 0, %before ], [ %sum.next, %loop ]
  %index = sext i32 %i to i64
  %low = icmp slt i32 %i, %floor
  %clamped = select i1 %low, i32 %floor, i32 %i
  %slot = getelementptr inbounds i32, ptr %p, i64 %index
  store i32 %clamped, ptr %slot
  %sum.next = add i32 %sum, %i
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}
