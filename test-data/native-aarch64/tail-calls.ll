; ModuleID = 'tail-calls.c'
source_filename = "tail-calls.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

%struct.Pair = type { i64, i64 }
%struct.Large = type { [5 x i64] }

@.str = private unnamed_addr constant [20 x i8] c"%d %ld %ld %ld %ld\0A\00", align 1
@.str.1 = private unnamed_addr constant [9 x i8] c"%Lf %ld\0A\00", align 1
@next = internal global ptr @rotate, align 8

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
  %1 = alloca %struct.Pair, align 8
  %2 = alloca %struct.Large, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #4
  %3 = call [2 x i64] @rotate(i64 noundef 1000001, i64 noundef 1, i64 noundef 2, i64 noundef 3, i64 noundef 4, i64 noundef 5, i64 noundef 6, i64 noundef 7, double noundef 0.000000e+00)
  store [2 x i64] %3, ptr %1, align 8
  call void @llvm.lifetime.start.p0(ptr %2) #4
  call void @grow(ptr dead_on_unwind writable sret(%struct.Large) align 8 %2, i64 noundef 1000001, i64 noundef 0)
  %4 = call i32 @is_even(i32 noundef 1000001)
  %5 = getelementptr inbounds nuw %struct.Pair, ptr %1, i32 0, i32 0
  %6 = load i64, ptr %5, align 8, !tbaa !9
  %7 = getelementptr inbounds nuw %struct.Pair, ptr %1, i32 0, i32 1
  %8 = load i64, ptr %7, align 8, !tbaa !12
  %9 = getelementptr inbounds nuw %struct.Large, ptr %2, i32 0, i32 0
  %10 = getelementptr inbounds [5 x i64], ptr %9, i64 0, i64 0
  %11 = load i64, ptr %10, align 8, !tbaa !13
  %12 = getelementptr inbounds nuw %struct.Large, ptr %2, i32 0, i32 0
  %13 = getelementptr inbounds [5 x i64], ptr %12, i64 0, i64 4
  %14 = load i64, ptr %13, align 8, !tbaa !13
  %15 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %4, i64 noundef %6, i64 noundef %8, i64 noundef %11, i64 noundef %14)
  %16 = call fp128 @halves(i64 noundef 1000001, fp128 noundef 0xL00000000000000000000000000000000)
  %17 = call i64 @with_room(i64 noundef 1000001, i64 noundef 0)
  %18 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, fp128 noundef %16, i64 noundef %17)
  call void @llvm.lifetime.end.p0(ptr %2) #4
  call void @llvm.lifetime.end.p0(ptr %1) #4
  ret i32 0
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nounwind uwtable
define internal [2 x i64] @rotate(i64 noundef %0, i64 noundef %1, i64 noundef %2, i64 noundef %3, i64 noundef %4, i64 noundef %5, i64 noundef %6, i64 noundef %7, double noundef %8) #0 {
  %10 = alloca %struct.Pair, align 8
  %11 = alloca i64, align 8
  %12 = alloca i64, align 8
  %13 = alloca i64, align 8
  %14 = alloca i64, align 8
  %15 = alloca i64, align 8
  %16 = alloca i64, align 8
  %17 = alloca i64, align 8
  %18 = alloca i64, align 8
  %19 = alloca double, align 8
  %20 = alloca %struct.Pair, align 8
  store i64 %0, ptr %11, align 8, !tbaa !13
  store i64 %1, ptr %12, align 8, !tbaa !13
  store i64 %2, ptr %13, align 8, !tbaa !13
  store i64 %3, ptr %14, align 8, !tbaa !13
  store i64 %4, ptr %15, align 8, !tbaa !13
  store i64 %5, ptr %16, align 8, !tbaa !13
  store i64 %6, ptr %17, align 8, !tbaa !13
  store i64 %7, ptr %18, align 8, !tbaa !13
  store double %8, ptr %19, align 8, !tbaa !14
  %21 = load i64, ptr %11, align 8, !tbaa !13
  %22 = icmp ne i64 %21, 0
  br i1 %22, label %47, label %23

23:                                               ; preds = %9
  %24 = getelementptr inbounds nuw %struct.Pair, ptr %10, i32 0, i32 0
  %25 = load i64, ptr %12, align 8, !tbaa !13
  %26 = load i64, ptr %13, align 8, !tbaa !13
  %27 = mul nsw i64 10, %26
  %28 = add nsw i64 %25, %27
  %29 = load i64, ptr %14, align 8, !tbaa !13
  %30 = mul nsw i64 100, %29
  %31 = add nsw i64 %28, %30
  %32 = load i64, ptr %15, align 8, !tbaa !13
  %33 = mul nsw i64 1000, %32
  %34 = add nsw i64 %31, %33
  store i64 %34, ptr %24, align 8, !tbaa !9
  %35 = getelementptr inbounds nuw %struct.Pair, ptr %10, i32 0, i32 1
  %36 = load i64, ptr %16, align 8, !tbaa !13
  %37 = load i64, ptr %17, align 8, !tbaa !13
  %38 = mul nsw i64 10, %37
  %39 = add nsw i64 %36, %38
  %40 = load i64, ptr %18, align 8, !tbaa !13
  %41 = mul nsw i64 100, %40
  %42 = add nsw i64 %39, %41
  %43 = load double, ptr %19, align 8, !tbaa !14
  %44 = fptosi double %43 to i64
  %45 = mul nsw i64 %44, 1000
  %46 = add nsw i64 %42, %45
  store i64 %46, ptr %35, align 8, !tbaa !12
  br label %62

47:                                               ; preds = %9
  %48 = load volatile ptr, ptr @next, align 8, !tbaa !16
  %49 = load i64, ptr %11, align 8, !tbaa !13
  %50 = sub nsw i64 %49, 1
  %51 = load i64, ptr %18, align 8, !tbaa !13
  %52 = load i64, ptr %12, align 8, !tbaa !13
  %53 = load i64, ptr %13, align 8, !tbaa !13
  %54 = load i64, ptr %14, align 8, !tbaa !13
  %55 = load i64, ptr %15, align 8, !tbaa !13
  %56 = load i64, ptr %16, align 8, !tbaa !13
  %57 = load i64, ptr %17, align 8, !tbaa !13
  %58 = load double, ptr %19, align 8, !tbaa !14
  %59 = fadd double %58, 1.000000e+00
  %60 = musttail call [2 x i64] %48(i64 noundef %50, i64 noundef %51, i64 noundef %52, i64 noundef %53, i64 noundef %54, i64 noundef %55, i64 noundef %56, i64 noundef %57, double noundef %59)
  ret [2 x i64] %60

61:                                               ; No predecessors!
  br label %62

62:                                               ; preds = %61, %23
  %63 = load [2 x i64], ptr %10, align 8
  ret [2 x i64] %63
}

; Function Attrs: noinline nounwind uwtable
define internal void @grow(ptr dead_on_unwind noalias writable sret(%struct.Large) align 8 %0, i64 noundef %1, i64 noundef %2) #2 {
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  %6 = alloca %struct.Large, align 8
  store i64 %1, ptr %4, align 8, !tbaa !13
  store i64 %2, ptr %5, align 8, !tbaa !13
  %7 = load i64, ptr %4, align 8, !tbaa !13
  %8 = icmp ne i64 %7, 0
  br i1 %8, label %18, label %9

9:                                                ; preds = %3
  %10 = getelementptr inbounds nuw %struct.Large, ptr %0, i32 0, i32 0
  %11 = load i64, ptr %5, align 8, !tbaa !13
  store i64 %11, ptr %10, align 8, !tbaa !13
  %12 = getelementptr inbounds i64, ptr %10, i64 1
  store i64 0, ptr %12, align 8, !tbaa !13
  %13 = getelementptr inbounds i64, ptr %10, i64 2
  store i64 0, ptr %13, align 8, !tbaa !13
  %14 = getelementptr inbounds i64, ptr %10, i64 3
  store i64 0, ptr %14, align 8, !tbaa !13
  %15 = getelementptr inbounds i64, ptr %10, i64 4
  %16 = load i64, ptr %5, align 8, !tbaa !13
  %17 = sub nsw i64 0, %16
  store i64 %17, ptr %15, align 8, !tbaa !13
  br label %25

18:                                               ; preds = %3
  %19 = load i64, ptr %4, align 8, !tbaa !13
  %20 = sub nsw i64 %19, 1
  %21 = load i64, ptr %5, align 8, !tbaa !13
  %22 = load i64, ptr %4, align 8, !tbaa !13
  %23 = add nsw i64 %21, %22
  musttail call void @grow(ptr dead_on_unwind writable sret(%struct.Large) align 8 %0, i64 noundef %20, i64 noundef %23)
  ret void

24:                                               ; No predecessors!
  br label %25

25:                                               ; preds = %24, %9
  ret void
}

declare i32 @printf(ptr noundef, ...) #3

; Function Attrs: noinline nounwind uwtable
define internal i32 @is_even(i32 noundef %0) #2 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4, !tbaa !5
  %4 = load i32, ptr %3, align 4, !tbaa !5
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %1
  store i32 1, ptr %2, align 4
  br label %12

7:                                                ; preds = %1
  %8 = load i32, ptr %3, align 4, !tbaa !5
  %9 = sub i32 %8, 1
  %10 = musttail call i32 @is_odd(i32 noundef %9)
  ret i32 %10

11:                                               ; No predecessors!
  store i32 undef, ptr %2, align 4
  br label %12

12:                                               ; preds = %11, %6
  %13 = load i32, ptr %2, align 4
  ret i32 %13
}

; Function Attrs: noinline nounwind uwtable
define internal fp128 @halves(i64 noundef %0, fp128 noundef %1) #2 {
  %3 = alloca fp128, align 16
  %4 = alloca i64, align 8
  %5 = alloca fp128, align 16
  store i64 %0, ptr %4, align 8, !tbaa !13
  store fp128 %1, ptr %5, align 16, !tbaa !18
  %6 = load i64, ptr %4, align 8, !tbaa !13
  %7 = icmp ne i64 %6, 0
  br i1 %7, label %10, label %8

8:                                                ; preds = %2
  %9 = load fp128, ptr %5, align 16, !tbaa !18
  store fp128 %9, ptr %3, align 16
  br label %17

10:                                               ; preds = %2
  %11 = load i64, ptr %4, align 8, !tbaa !13
  %12 = sub nsw i64 %11, 1
  %13 = load fp128, ptr %5, align 16, !tbaa !18
  %14 = fadd fp128 %13, 0xL00000000000000003FFE000000000000
  %15 = musttail call fp128 @halves(i64 noundef %12, fp128 noundef %14)
  ret fp128 %15

16:                                               ; No predecessors!
  store fp128 undef, ptr %3, align 16
  br label %17

17:                                               ; preds = %16, %8
  %18 = load fp128, ptr %3, align 16
  ret fp128 %18
}

; Function Attrs: noinline nounwind uwtable
define internal i64 @with_room(i64 noundef %0, i64 noundef %1) #2 {
  %3 = alloca i64, align 8
  %4 = alloca i64, align 8
  %5 = alloca i64, align 8
  %6 = alloca ptr, align 8
  %7 = alloca i32, align 4
  store i64 %0, ptr %4, align 8, !tbaa !13
  store i64 %1, ptr %5, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %6) #4
  %8 = load i64, ptr %4, align 8, !tbaa !13
  %9 = srem i64 %8, 64
  %10 = add nsw i64 %9, 1
  %11 = alloca i8, i64 %10, align 16
  store ptr %11, ptr %6, align 8, !tbaa !20
  %12 = load ptr, ptr %6, align 8, !tbaa !20
  %13 = getelementptr inbounds i8, ptr %12, i64 0
  store volatile i8 2, ptr %13, align 1, !tbaa !22
  %14 = load i64, ptr %4, align 8, !tbaa !13
  %15 = icmp ne i64 %14, 0
  br i1 %15, label %18, label %16

16:                                               ; preds = %2
  %17 = load i64, ptr %5, align 8, !tbaa !13
  store i64 %17, ptr %3, align 8
  store i32 1, ptr %7, align 4
  br label %29

18:                                               ; preds = %2
  %19 = load i64, ptr %4, align 8, !tbaa !13
  %20 = sub nsw i64 %19, 1
  %21 = load i64, ptr %5, align 8, !tbaa !13
  %22 = load ptr, ptr %6, align 8, !tbaa !20
  %23 = getelementptr inbounds i8, ptr %22, i64 0
  %24 = load volatile i8, ptr %23, align 1, !tbaa !22
  %25 = zext i8 %24 to i64
  %26 = add nsw i64 %21, %25
  %27 = musttail call i64 @with_room(i64 noundef %20, i64 noundef %26)
  ret i64 %27

28:                                               ; No predecessors!
  store i64 undef, ptr %3, align 8
  store i32 1, ptr %7, align 4
  br label %29

29:                                               ; preds = %28, %16
  call void @llvm.lifetime.end.p0(ptr %6) #4
  %30 = load i64, ptr %3, align 8
  ret i64 %30
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: noinline nounwind uwtable
define internal i32 @is_odd(i32 noundef %0) #2 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 %0, ptr %3, align 4, !tbaa !5
  %4 = load i32, ptr %3, align 4, !tbaa !5
  %5 = icmp ne i32 %4, 0
  br i1 %5, label %7, label %6

6:                                                ; preds = %1
  store i32 0, ptr %2, align 4
  br label %12

7:                                                ; preds = %1
  %8 = load i32, ptr %3, align 4, !tbaa !5
  %9 = sub i32 %8, 1
  %10 = musttail call i32 @is_even(i32 noundef %9)
  ret i32 %10

11:                                               ; No predecessors!
  store i32 undef, ptr %2, align 4
  br label %12

12:                                               ; preds = %11, %6
  %13 = load i32, ptr %2, align 4
  ret i32 %13
}

attributes #0 = { nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { noinline nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #3 = { "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 4}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{!10, !11, i64 0}
!10 = !{!"", !11, i64 0, !11, i64 8}
!11 = !{!"long", !7, i64 0}
!12 = !{!10, !11, i64 8}
!13 = !{!11, !11, i64 0}
!14 = !{!15, !15, i64 0}
!15 = !{!"double", !7, i64 0}
!16 = !{!17, !17, i64 0}
!17 = !{!"any pointer", !7, i64 0}
!18 = !{!19, !19, i64 0}
!19 = !{!"long double", !7, i64 0}
!20 = !{!21, !21, i64 0}
!21 = !{!"p1 omnipotent char", !17, i64 0}
!22 = !{!7, !7, i64 0}
