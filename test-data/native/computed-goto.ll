source_filename = "computed-goto.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [5 x i8] c"%ld\0A\00", align 1
@.str.1 = private unnamed_addr constant [7 x i8] c"%d %d\0A\00", align 1
@interpret.table = internal constant [4 x ptr] [ptr blockaddress(@interpret, %13), ptr blockaddress(@interpret, %26), ptr blockaddress(@interpret, %35), ptr blockaddress(@interpret, %48)], align 16
@by_distance.distances = internal constant [3 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@by_distance, %10) to i64), i64 ptrtoint (ptr blockaddress(@by_distance, %10) to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@by_distance, %11) to i64), i64 ptrtoint (ptr blockaddress(@by_distance, %10) to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr blockaddress(@by_distance, %12) to i64), i64 ptrtoint (ptr blockaddress(@by_distance, %10) to i64)) to i32)], align 4
@resume.next = internal global ptr null, align 8

define dso_local i32 @main() #0 {
  %1 = alloca i32, align 4
  %2 = alloca [5 x i8], align 1
  %3 = alloca i32, align 4
  store i32 0, ptr %1, align 4
  store i8 0, ptr %2, align 1
  %4 = getelementptr inbounds i8, ptr %2, i64 1
  store i8 5, ptr %4, align 1
  %5 = getelementptr inbounds i8, ptr %2, i64 2
  store i8 1, ptr %5, align 1
  %6 = getelementptr inbounds i8, ptr %2, i64 3
  store i8 2, ptr %6, align 1
  %7 = getelementptr inbounds i8, ptr %2, i64 4
  store i8 3, ptr %7, align 1
  %8 = getelementptr inbounds [5 x i8], ptr %2, i64 0, i64 0
  %9 = call i64 @interpret(ptr noundef %8)
  %10 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %9)
  call void @llvm.lifetime.start.p0(ptr %3) #4
  store i32 0, ptr %3, align 4
  br label %11

11:                                               ; preds = %20, %0
  %12 = load i32, ptr %3, align 4
  %13 = icmp slt i32 %12, 3
  br i1 %13, label %15, label %14

14:                                               ; preds = %11
  call void @llvm.lifetime.end.p0(ptr %3) #4
  br label %23

15:                                               ; preds = %11
  %16 = load i32, ptr %3, align 4
  %17 = call i32 @by_distance(i32 noundef %16)
  %18 = call i32 @resume()
  %19 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %17, i32 noundef %18)
  br label %20

20:                                               ; preds = %15
  %21 = load i32, ptr %3, align 4
  %22 = add nsw i32 %21, 1
  store i32 %22, ptr %3, align 4
  br label %11, !llvm.loop !4

23:                                               ; preds = %14
  %24 = load i32, ptr %1, align 4
  ret i32 %24
}

declare i32 @printf(ptr noundef, ...) #1

define internal i64 @interpret(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  %3 = alloca i64, align 8
  %4 = alloca i64, align 8
  %5 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  store i64 0, ptr %3, align 8
  store i64 3, ptr %4, align 8
  %6 = load ptr, ptr %2, align 8
  store ptr %6, ptr %5, align 8
  %7 = load ptr, ptr %2, align 8
  %8 = getelementptr inbounds nuw i8, ptr %7, i32 1
  store ptr %8, ptr %2, align 8
  %9 = load i8, ptr %7, align 1
  %10 = zext i8 %9 to i64
  %11 = getelementptr inbounds nuw [4 x ptr], ptr @interpret.table, i64 0, i64 %10
  %12 = load ptr, ptr %11, align 8
  br label %50

13:                                               ; preds = %50
  %14 = load ptr, ptr %2, align 8
  %15 = getelementptr inbounds nuw i8, ptr %14, i32 1
  store ptr %15, ptr %2, align 8
  %16 = load i8, ptr %14, align 1
  %17 = zext i8 %16 to i64
  %18 = load i64, ptr %3, align 8
  %19 = add nsw i64 %18, %17
  store i64 %19, ptr %3, align 8
  %20 = load ptr, ptr %2, align 8
  %21 = getelementptr inbounds nuw i8, ptr %20, i32 1
  store ptr %21, ptr %2, align 8
  %22 = load i8, ptr %20, align 1
  %23 = zext i8 %22 to i64
  %24 = getelementptr inbounds nuw [4 x ptr], ptr @interpret.table, i64 0, i64 %23
  %25 = load ptr, ptr %24, align 8
  br label %50

26:                                               ; preds = %50
  %27 = load i64, ptr %3, align 8
  %28 = mul nsw i64 %27, 2
  store i64 %28, ptr %3, align 8
  %29 = load ptr, ptr %2, align 8
  %30 = getelementptr inbounds nuw i8, ptr %29, i32 1
  store ptr %30, ptr %2, align 8
  %31 = load i8, ptr %29, align 1
  %32 = zext i8 %31 to i64
  %33 = getelementptr inbounds nuw [4 x ptr], ptr @interpret.table, i64 0, i64 %32
  %34 = load ptr, ptr %33, align 8
  br label %50

35:                                               ; preds = %50
  %36 = load i64, ptr %4, align 8
  %37 = add nsw i64 %36, -1
  store i64 %37, ptr %4, align 8
  %38 = icmp ne i64 %37, 0
  br i1 %38, label %39, label %41

39:                                               ; preds = %35
  %40 = load ptr, ptr %5, align 8
  store ptr %40, ptr %2, align 8
  br label %41

41:                                               ; preds = %39, %35
  %42 = load ptr, ptr %2, align 8
  %43 = getelementptr inbounds nuw i8, ptr %42, i32 1
  store ptr %43, ptr %2, align 8
  %44 = load i8, ptr %42, align 1
  %45 = zext i8 %44 to i64
  %46 = getelementptr inbounds nuw [4 x ptr], ptr @interpret.table, i64 0, i64 %45
  %47 = load ptr, ptr %46, align 8
  br label %50

48:                                               ; preds = %50
  %49 = load i64, ptr %3, align 8
  ret i64 %49

50:                                               ; preds = %41, %26, %13, %1
  %51 = phi ptr [ %12, %1 ], [ %25, %13 ], [ %34, %26 ], [ %47, %41 ]
  indirectbr ptr %51, [label %13, label %26, label %35, label %48]
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

define internal i32 @by_distance(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4
  %4 = load i32, ptr %3, align 4
  %5 = sext i32 %4 to i64
  %6 = getelementptr inbounds [3 x i32], ptr @by_distance.distances, i64 0, i64 %5
  %7 = load i32, ptr %6, align 4
  %8 = sext i32 %7 to i64
  %9 = getelementptr inbounds i8, ptr blockaddress(@by_distance, %10), i64 %8
  br label %15

10:                                               ; preds = %15, %15, %15, %15, %15
  store i32 100, ptr %2, align 4
  br label %13

11:                                               ; preds = %15
  store i32 101, ptr %2, align 4
  br label %13

12:                                               ; preds = %15
  store i32 102, ptr %2, align 4
  br label %13

13:                                               ; preds = %12, %11, %10
  %14 = load i32, ptr %2, align 4
  ret i32 %14

15:                                               ; preds = %1
  %16 = phi ptr [ %9, %1 ]
  indirectbr ptr %16, [label %10, label %10, label %11, label %10, label %12, label %10, label %10]
}

define internal i32 @resume() #3 {
  %1 = alloca i32, align 4
  %2 = load ptr, ptr @resume.next, align 8
  %3 = icmp ne ptr %2, null
  br i1 %3, label %4, label %6

4:                                                ; preds = %0
  %5 = load ptr, ptr @resume.next, align 8
  br label %11

6:                                                ; preds = %0
  store ptr blockaddress(@resume, %7), ptr @resume.next, align 8
  store i32 1, ptr %1, align 4
  br label %9

7:                                                ; preds = %11
  store ptr blockaddress(@resume, %8), ptr @resume.next, align 8
  store i32 2, ptr %1, align 4
  br label %9

8:                                                ; preds = %11
  store i32 3, ptr %1, align 4
  br label %9

9:                                                ; preds = %8, %7, %6
  %10 = load i32, ptr %1, align 4
  ret i32 %10

11:                                               ; preds = %4
  %12 = phi ptr [ %5, %4 ]
  indirectbr ptr %12, [label %7, label %8]
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
