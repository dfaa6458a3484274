source_filename = "overlapping-lifetimes.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@wrong = internal global i32 0, align 4

define dso_local i32 @main() #0 {
  call void @walk(i32 noundef 2)
  call void @walk(i32 noundef 20)
  %1 = load i32, ptr @wrong, align 4
  %2 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %1)
  ret i32 0
}

define internal void @walk(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca [100 x i8], align 16
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca [200 x i8], align 16
  %7 = alloca [300 x i8], align 16
  %8 = alloca i32, align 4
  %9 = alloca [50 x i8], align 16
  %10 = alloca [40 x i8], align 128
  %11 = alloca [300 x i8], align 16
  %12 = alloca [400 x i8], align 16
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #4
  %13 = getelementptr inbounds [100 x i8], ptr %3, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %13, i8 1, i64 100, i1 false)
  call void @llvm.lifetime.start.p0(ptr %4) #4
  store i32 0, ptr %4, align 4
  br label %14

14:                                               ; preds = %83, %1
  %15 = load i32, ptr %4, align 4
  %16 = load i32, ptr %2, align 4
  %17 = icmp slt i32 %15, %16
  br i1 %17, label %19, label %18

18:                                               ; preds = %14
  store i32 2, ptr %5, align 4
  br label %86

19:                                               ; preds = %14
  call void @llvm.lifetime.start.p0(ptr %6) #4
  %20 = getelementptr inbounds [200 x i8], ptr %6, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %20, i8 2, i64 200, i1 false)
  %21 = load i32, ptr %4, align 4
  %22 = srem i32 %21, 3
  %23 = icmp eq i32 %22, 0
  br i1 %23, label %24, label %34

24:                                               ; preds = %19
  call void @llvm.lifetime.start.p0(ptr %7) #4
  %25 = getelementptr inbounds [300 x i8], ptr %7, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %25, i8 3, i64 300, i1 false)
  %26 = getelementptr inbounds [200 x i8], ptr %6, i64 0, i64 0
  %27 = call i32 @differs(ptr noundef %26, i32 noundef 200, i32 noundef 2)
  %28 = load i32, ptr @wrong, align 4
  %29 = add nsw i32 %28, %27
  store i32 %29, ptr @wrong, align 4
  %30 = getelementptr inbounds [300 x i8], ptr %7, i64 0, i64 0
  %31 = call i32 @differs(ptr noundef %30, i32 noundef 300, i32 noundef 3)
  %32 = load i32, ptr @wrong, align 4
  %33 = add nsw i32 %32, %31
  store i32 %33, ptr @wrong, align 4
  store i32 4, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %7) #4
  br label %80

34:                                               ; preds = %19
  call void @llvm.lifetime.start.p0(ptr %8) #4
  store i32 0, ptr %8, align 4
  br label %35

35:                                               ; preds = %65, %34
  %36 = load i32, ptr %8, align 4
  %37 = load i32, ptr %4, align 4
  %38 = icmp slt i32 %36, %37
  br i1 %38, label %40, label %39

39:                                               ; preds = %35
  store i32 5, ptr %5, align 4
  br label %68

40:                                               ; preds = %35
  call void @llvm.lifetime.start.p0(ptr %9) #4
  %41 = getelementptr inbounds [50 x i8], ptr %9, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %41, i8 4, i64 50, i1 false)
  %42 = load i32, ptr %8, align 4
  %43 = icmp eq i32 %42, 5
  br i1 %43, label %44, label %45

44:                                               ; preds = %40
  store i32 8, ptr %5, align 4
  br label %62

45:                                               ; preds = %40
  call void @llvm.lifetime.start.p0(ptr %10) #4
  %46 = getelementptr inbounds [40 x i8], ptr %10, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 128 %46, i8 5, i64 40, i1 false)
  %47 = getelementptr inbounds [40 x i8], ptr %10, i64 0, i64 0
  %48 = call i32 @differs(ptr noundef %47, i32 noundef 40, i32 noundef 5)
  %49 = load i32, ptr @wrong, align 4
  %50 = add nsw i32 %49, %48
  store i32 %50, ptr @wrong, align 4
  %51 = getelementptr inbounds [40 x i8], ptr %10, i64 0, i64 0
  %52 = ptrtoint ptr %51 to i64
  %53 = srem i64 %52, 128
  %54 = load i32, ptr @wrong, align 4
  %55 = sext i32 %54 to i64
  %56 = add nsw i64 %55, %53
  %57 = trunc i64 %56 to i32
  store i32 %57, ptr @wrong, align 4
  call void @llvm.lifetime.end.p0(ptr %10) #4
  %58 = getelementptr inbounds [50 x i8], ptr %9, i64 0, i64 0
  %59 = call i32 @differs(ptr noundef %58, i32 noundef 50, i32 noundef 4)
  %60 = load i32, ptr @wrong, align 4
  %61 = add nsw i32 %60, %59
  store i32 %61, ptr @wrong, align 4
  store i32 0, ptr %5, align 4
  br label %62

62:                                               ; preds = %44, %45
  call void @llvm.lifetime.end.p0(ptr %9) #4
  %63 = load i32, ptr %5, align 4
  switch i32 %63, label %68 [
    i32 0, label %64
  ]

64:                                               ; preds = %62
  br label %65

65:                                               ; preds = %64
  %66 = load i32, ptr %8, align 4
  %67 = add nsw i32 %66, 1
  store i32 %67, ptr %8, align 4
  br label %35, !llvm.loop !4

68:                                               ; preds = %62, %39
  call void @llvm.lifetime.end.p0(ptr %8) #4
  %69 = load i32, ptr %5, align 4
  switch i32 %69, label %80 [
    i32 5, label %70
  ]

70:                                               ; preds = %68
  call void @llvm.lifetime.start.p0(ptr %11) #4
  %71 = getelementptr inbounds [300 x i8], ptr %11, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %71, i8 6, i64 300, i1 false)
  %72 = getelementptr inbounds [300 x i8], ptr %11, i64 0, i64 0
  %73 = call i32 @differs(ptr noundef %72, i32 noundef 300, i32 noundef 6)
  %74 = load i32, ptr @wrong, align 4
  %75 = add nsw i32 %74, %73
  store i32 %75, ptr @wrong, align 4
  call void @llvm.lifetime.end.p0(ptr %11) #4
  %76 = getelementptr inbounds [200 x i8], ptr %6, i64 0, i64 0
  %77 = call i32 @differs(ptr noundef %76, i32 noundef 200, i32 noundef 2)
  %78 = load i32, ptr @wrong, align 4
  %79 = add nsw i32 %78, %77
  store i32 %79, ptr @wrong, align 4
  store i32 0, ptr %5, align 4
  br label %80

80:                                               ; preds = %70, %68, %24
  call void @llvm.lifetime.end.p0(ptr %6) #4
  %81 = load i32, ptr %5, align 4
  switch i32 %81, label %86 [
    i32 0, label %82
    i32 4, label %83
  ]

82:                                               ; preds = %80
  br label %83

83:                                               ; preds = %82, %80
  %84 = load i32, ptr %4, align 4
  %85 = add nsw i32 %84, 1
  store i32 %85, ptr %4, align 4
  br label %14, !llvm.loop !6

86:                                               ; preds = %80, %18
  call void @llvm.lifetime.end.p0(ptr %4) #4
  %87 = load i32, ptr %5, align 4
  switch i32 %87, label %99 [
    i32 2, label %88
    i32 8, label %89
  ]

88:                                               ; preds = %86
  br label %89

89:                                               ; preds = %88, %86
  call void @llvm.lifetime.start.p0(ptr %12) #4
  %90 = getelementptr inbounds [400 x i8], ptr %12, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %90, i8 7, i64 400, i1 false)
  %91 = getelementptr inbounds [100 x i8], ptr %3, i64 0, i64 0
  %92 = call i32 @differs(ptr noundef %91, i32 noundef 100, i32 noundef 1)
  %93 = load i32, ptr @wrong, align 4
  %94 = add nsw i32 %93, %92
  store i32 %94, ptr @wrong, align 4
  %95 = getelementptr inbounds [400 x i8], ptr %12, i64 0, i64 0
  %96 = call i32 @differs(ptr noundef %95, i32 noundef 400, i32 noundef 7)
  %97 = load i32, ptr @wrong, align 4
  %98 = add nsw i32 %97, %96
  store i32 %98, ptr @wrong, align 4
  call void @llvm.lifetime.end.p0(ptr %12) #4
  call void @llvm.lifetime.end.p0(ptr %3) #4
  ret void

99:                                               ; preds = %86
  unreachable
}

declare i32 @printf(ptr noundef, ...) #1

declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #3

define internal i32 @differs(ptr noundef %0, i32 noundef %1, i32 noundef %2) #0 {
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i32, align 4
  %7 = alloca i32, align 4
  store ptr %0, ptr %5, align 8
  store i32 %1, ptr %6, align 4
  store i32 %2, ptr %7, align 4
  br label %8

8:                                                ; preds = %22, %3
  %9 = load i32, ptr %6, align 4
  %10 = add nsw i32 %9, -1
  store i32 %10, ptr %6, align 4
  %11 = icmp ne i32 %9, 0
  br i1 %11, label %12, label %23

12:                                               ; preds = %8
  %13 = load ptr, ptr %5, align 8
  %14 = load i32, ptr %6, align 4
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds i8, ptr %13, i64 %15
  %17 = load i8, ptr %16, align 1
  %18 = sext i8 %17 to i32
  %19 = load i32, ptr %7, align 4
  %20 = icmp ne i32 %18, %19
  br i1 %20, label %21, label %22

21:                                               ; preds = %12
  store i32 1, ptr %4, align 4
  br label %24

22:                                               ; preds = %12
  br label %8, !llvm.loop !7

23:                                               ; preds = %8
  store i32 0, ptr %4, align 4
  br label %24

24:                                               ; preds = %23, %21
  %25 = load i32, ptr %4, align 4
  ret i32 %25
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !5}
