; ModuleID = 'library.c'
source_filename = "library.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

%struct.__jmp_buf_tag = type { [22 x i64], i32, %struct.__sigset_t }
%struct.__sigset_t = type { [16 x i64] }
%struct.__va_list = type { ptr, ptr, ptr, i32, i32 }

@.str = private unnamed_addr constant [7 x i8] c"second\00", align 1
@.str.1 = private unnamed_addr constant [6 x i8] c"first\00", align 1
@way_back = internal global [1 x %struct.__jmp_buf_tag] zeroinitializer, align 8
@.str.2 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1
@.str.3 = private unnamed_addr constant [5 x i8] c"%ld\0A\00", align 1
@__const.main.numbers = private unnamed_addr constant [4 x i32] [i32 5, i32 -1, i32 9, i32 2], align 4
@.str.4 = private unnamed_addr constant [52 x i8] c"%d rounds, %ld %ld %ld %ld %ld %ld %ld, %d %d %.1f\0A\00", align 1
@.str.5 = private unnamed_addr constant [5 x i8] c"last\00", align 1
@stdout = external global ptr, align 8
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 200, ptr @second, ptr null }, { i32, ptr, ptr } { i32 101, ptr @first, ptr null }]

; Function Attrs: nounwind uwtable
define internal void @second() #0 {
  %1 = call i32 @puts(ptr noundef @.str)
  ret void
}

declare i32 @puts(ptr noundef) #1

; Function Attrs: nounwind uwtable
define internal void @first() #0 {
  %1 = call i32 @puts(ptr noundef @.str.1)
  ret void
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main(i32 noundef %0, ptr noundef %1) #0 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i64, align 8
  %7 = alloca i64, align 8
  %8 = alloca i64, align 8
  %9 = alloca i64, align 8
  %10 = alloca i64, align 8
  %11 = alloca i64, align 8
  %12 = alloca i64, align 8
  %13 = alloca i32, align 4
  %14 = alloca [4 x i32], align 4
  store i32 0, ptr %3, align 4
  store i32 %0, ptr %4, align 4, !tbaa !5
  store ptr %1, ptr %5, align 8, !tbaa !9
  call void @llvm.lifetime.start.p0(ptr %6) #8
  %15 = call i32 @rand() #8
  %16 = srem i32 %15, 1
  %17 = add nsw i32 %16, 3
  %18 = sext i32 %17 to i64
  store i64 %18, ptr %6, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %7) #8
  %19 = load i64, ptr %6, align 8, !tbaa !13
  %20 = load i64, ptr %6, align 8, !tbaa !13
  %21 = mul nsw i64 %19, %20
  store i64 %21, ptr %7, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %8) #8
  %22 = load i64, ptr %7, align 8, !tbaa !13
  %23 = load i64, ptr %6, align 8, !tbaa !13
  %24 = mul nsw i64 %22, %23
  store i64 %24, ptr %8, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %9) #8
  %25 = load i64, ptr %8, align 8, !tbaa !13
  %26 = load i64, ptr %6, align 8, !tbaa !13
  %27 = mul nsw i64 %25, %26
  store i64 %27, ptr %9, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %10) #8
  %28 = load i64, ptr %9, align 8, !tbaa !13
  %29 = load i64, ptr %6, align 8, !tbaa !13
  %30 = mul nsw i64 %28, %29
  store i64 %30, ptr %10, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %11) #8
  %31 = load i64, ptr %10, align 8, !tbaa !13
  %32 = load i64, ptr %6, align 8, !tbaa !13
  %33 = mul nsw i64 %31, %32
  store i64 %33, ptr %11, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %12) #8
  %34 = load i64, ptr %11, align 8, !tbaa !13
  %35 = load i64, ptr %6, align 8, !tbaa !13
  %36 = mul nsw i64 %34, %35
  store i64 %36, ptr %12, align 8, !tbaa !13
  call void @llvm.lifetime.start.p0(ptr %13) #8
  store volatile i32 0, ptr %13, align 4, !tbaa !5
  %37 = call i32 @atexit(ptr noundef @last) #8
  %38 = call i32 @_setjmp(ptr noundef @way_back) #9
  %39 = icmp slt i32 %38, 1000
  br i1 %39, label %40, label %60

40:                                               ; preds = %2
  %41 = load volatile i32, ptr %13, align 4, !tbaa !5
  %42 = icmp ne i32 %41, 0
  %43 = zext i1 %42 to i64
  %44 = select i1 %42, ptr @.str.2, ptr @.str.3
  %45 = load i64, ptr %6, align 8, !tbaa !13
  %46 = load i64, ptr %12, align 8, !tbaa !13
  %47 = xor i64 %45, %46
  %48 = load i64, ptr %7, align 8, !tbaa !13
  %49 = load i64, ptr %11, align 8, !tbaa !13
  %50 = xor i64 %48, %49
  %51 = mul nsw i64 %47, %50
  %52 = load i64, ptr %8, align 8, !tbaa !13
  %53 = load i64, ptr %10, align 8, !tbaa !13
  %54 = xor i64 %52, %53
  %55 = mul nsw i64 %51, %54
  %56 = load i64, ptr %9, align 8, !tbaa !13
  %57 = add nsw i64 %55, %56
  call void (ptr, ...) @say(ptr noundef %44, i64 noundef %57)
  %58 = load volatile i32, ptr %13, align 4, !tbaa !5
  %59 = add nsw i32 %58, 1
  store volatile i32 %59, ptr %13, align 4, !tbaa !5
  call void @fail(i32 noundef %58)
  br label %60

60:                                               ; preds = %40, %2
  call void @llvm.lifetime.start.p0(ptr %14) #8
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %14, ptr align 4 @__const.main.numbers, i64 16, i1 false)
  %61 = getelementptr inbounds [4 x i32], ptr %14, i64 0, i64 0
  call void @qsort(ptr noundef %61, i64 noundef 4, i64 noundef 4, ptr noundef @by_size)
  %62 = load volatile i32, ptr %13, align 4, !tbaa !5
  %63 = load i64, ptr %6, align 8, !tbaa !13
  %64 = load i64, ptr %7, align 8, !tbaa !13
  %65 = load i64, ptr %8, align 8, !tbaa !13
  %66 = load i64, ptr %9, align 8, !tbaa !13
  %67 = load i64, ptr %10, align 8, !tbaa !13
  %68 = load i64, ptr %11, align 8, !tbaa !13
  %69 = load i64, ptr %12, align 8, !tbaa !13
  %70 = getelementptr inbounds [4 x i32], ptr %14, i64 0, i64 0
  %71 = load i32, ptr %70, align 4, !tbaa !5
  %72 = getelementptr inbounds [4 x i32], ptr %14, i64 0, i64 3
  %73 = load i32, ptr %72, align 4, !tbaa !5
  %74 = load i32, ptr %4, align 4, !tbaa !5
  %75 = sitofp i32 %74 to double
  %76 = fdiv double %75, 2.000000e+00
  call void (ptr, ...) @say(ptr noundef @.str.4, i32 noundef %62, i64 noundef %63, i64 noundef %64, i64 noundef %65, i64 noundef %66, i64 noundef %67, i64 noundef %68, i64 noundef %69, i32 noundef %71, i32 noundef %73, double noundef %76)
  call void @exit(i32 noundef 0) #10
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nounwind
declare i32 @rand() #3

; Function Attrs: nounwind
declare i32 @atexit(ptr noundef) #3

; Function Attrs: nounwind uwtable
define internal void @last() #0 {
  %1 = call i32 @puts(ptr noundef @.str.5)
  ret void
}

; Function Attrs: nounwind returns_twice
declare i32 @_setjmp(ptr noundef) #4

; Function Attrs: nounwind uwtable
define internal void @say(ptr noundef %0, ...) #0 {
  %2 = alloca ptr, align 8
  %3 = alloca %struct.__va_list, align 8
  %4 = alloca %struct.__va_list, align 8
  store ptr %0, ptr %2, align 8, !tbaa !15
  call void @llvm.lifetime.start.p0(ptr %3) #8
  call void @llvm.va_start.p0(ptr %3)
  %5 = load ptr, ptr @stdout, align 8, !tbaa !17
  %6 = load ptr, ptr %2, align 8, !tbaa !15
  call void @llvm.lifetime.start.p0(ptr %4) #8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %4, ptr align 8 %3, i64 32, i1 false), !tbaa.struct !19
  %7 = call i32 @vfprintf(ptr noundef %5, ptr noundef %6, ptr dead_on_return noundef %4) #8
  call void @llvm.lifetime.end.p0(ptr %4) #8
  call void @llvm.va_end.p0(ptr %3)
  call void @llvm.lifetime.end.p0(ptr %3) #8
  ret void
}

; Function Attrs: nounwind uwtable
define internal void @fail(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  store i32 %0, ptr %2, align 4, !tbaa !5
  %5 = load i32, ptr %2, align 4, !tbaa !5
  %6 = add nsw i32 1048576, %5
  %7 = zext i32 %6 to i64
  %8 = call ptr @llvm.stacksave.p0()
  store ptr %8, ptr %3, align 8
  %9 = alloca i8, i64 %7, align 1
  store i64 %7, ptr %4, align 8
  %10 = load i32, ptr %2, align 4, !tbaa !5
  %11 = sext i32 %10 to i64
  %12 = getelementptr inbounds i8, ptr %9, i64 %11
  store volatile i8 1, ptr %12, align 1, !tbaa !21
  %13 = load i32, ptr %2, align 4, !tbaa !5
  %14 = load i32, ptr %2, align 4, !tbaa !5
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds i8, ptr %9, i64 %15
  %17 = load volatile i8, ptr %16, align 1, !tbaa !21
  %18 = zext i8 %17 to i32
  %19 = add nsw i32 %13, %18
  call void @longjmp(ptr noundef @way_back, i32 noundef %19) #10
  unreachable
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #5

declare void @qsort(ptr noundef, i64 noundef, i64 noundef, ptr noundef) #1

; Function Attrs: nounwind uwtable
define internal i32 @by_size(ptr noundef %0, ptr noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8, !tbaa !20
  store ptr %1, ptr %4, align 8, !tbaa !20
  %5 = load ptr, ptr %3, align 8, !tbaa !20
  %6 = load i32, ptr %5, align 4, !tbaa !5
  %7 = load ptr, ptr %4, align 8, !tbaa !20
  %8 = load i32, ptr %7, align 4, !tbaa !5
  %9 = sub nsw i32 %6, %8
  ret i32 %9
}

; Function Attrs: noreturn nounwind
declare void @exit(i32 noundef) #6

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) #7

; Function Attrs: nounwind
declare i32 @vfprintf(ptr noundef, ptr noundef, ptr dead_on_return noundef) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end.p0(ptr) #7

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #7

; Function Attrs: noreturn nounwind
declare void @longjmp(ptr noundef, i32 noundef) #6

attributes #0 = { nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #1 = { "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #4 = { nounwind returns_twice "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { noreturn nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #7 = { nocallback nofree nosync nounwind willreturn }
attributes #8 = { nounwind }
attributes #9 = { nounwind returns_twice }
attributes #10 = { noreturn nounwind }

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
!9 = !{!10, !10, i64 0}
!10 = !{!"p2 omnipotent char", !11, i64 0}
!11 = !{!"any p2 pointer", !12, i64 0}
!12 = !{!"any pointer", !7, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"long", !7, i64 0}
!15 = !{!16, !16, i64 0}
!16 = !{!"p1 omnipotent char", !12, i64 0}
!17 = !{!18, !18, i64 0}
!18 = !{!"p1 _ZTS8_IO_FILE", !12, i64 0}
!19 = !{i64 0, i64 8, !20, i64 8, i64 8, !20, i64 16, i64 8, !20, i64 24, i64 4, !5, i64 28, i64 4, !5}
!20 = !{!12, !12, i64 0}
!21 = !{!7, !7, i64 0}
