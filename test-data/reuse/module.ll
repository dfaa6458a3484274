; Each function reads a different part of the rest of the module.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

%Pair = type { i32, i32 }

@table = constant [4 x i32] [i32 1, i32 2, i32 3, i32 4]

declare i32 @helper(i32) #0

define i32 @calls(i32 %n) #1 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %got = call i32 @helper(i32 %i)
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i32 %got
}

define void @fields(ptr %0, i32 %1) #1 {
  br label %3
3:
  %4 = phi i32 [ 0, %2 ], [ %7, %3 ]
  %5 = sext i32 %4 to i64
  %6 = getelementptr inbounds %Pair, ptr %0, i64 %5, i32 1
  store i32 %4, ptr %6, align 4
  %7 = add nsw i32 %4, 1
  %8 = icmp slt i32 %7, %1
  br i1 %8, label %3, label %9, !llvm.loop !2
9:
  ret void
}

define i32 @lookup(i64 %rounds) {
entry:
  %any = icmp ne i64 %rounds, 0
  br i1 %any, label %round, label %finish
round:
  %left = phi i64 [ %rounds, %entry ], [ %fewer, %round ]
  %total = phi i32 [ 0, %entry ], [ %sum, %round ]
  %index = and i64 %left, 3
  %slot = getelementptr inbounds i32, ptr @table, i64 %index
  %entry.value = load i32, ptr %slot, align 4
  %scaled = mul i32 %total, 31
  %sum = add i32 %scaled, %entry.value
  %fewer = add i64 %left, -1
  %again = icmp ne i64 %fewer, 0
  br i1 %again, label %round, label %finish
finish:
  %result = phi i32 [ 0, %entry ], [ %sum, %round ]
  ret i32 %result
}

define i32 @plain(i32 %x) {
  %doubled = shl i32 %x, 1
  ret i32 %doubled
}

attributes #0 = { nounwind }
attributes #1 = { mustprogress }

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
!2 = distinct !{!2, !3}
!3 = !{!"llvm.loop.unroll.count", i32 2}
