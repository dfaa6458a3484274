; One function of thirty lines: the dot product of a row and a column.
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

define i64 @dot(ptr %row, ptr %matrix, i32 %column, i32 %size) {
entry:
  %any = icmp sgt i32 %size, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %added, %loop ]
  %across = zext nneg i32 %i to i64
  %left.address = getelementptr inbounds i32, ptr %row, i64 %across
  %left = load i32, ptr %left.address, align 4
  %start = mul nsw i32 %i, %size
  %index = add nsw i32 %start, %column
  %down = sext i32 %index to i64
  %right.address = getelementptr inbounds i32, ptr %matrix, i64 %down
  %right = load i32, ptr %right.address, align 4
  %left.wide = sext i32 %left to i64
  %right.wide = sext i32 %right to i64
  %product = mul nsw i64 %left.wide, %right.wide
  %added = add nsw i64 %sum, %product
  %next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %next, %size
  br i1 %more, label %loop, label %done

done:
  %result = phi i64 [ 0, %entry ], [ %added, %loop ]
  ret i64 %result
}
