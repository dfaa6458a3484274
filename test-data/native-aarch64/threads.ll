; ModuleID = 'threads.c'
source_filename = "threads.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

%union.pthread_barrier_t = type { i64, [24 x i8] }
%struct.__pthread_unwind_buf_t = type { [1 x %struct.__cancel_jmp_buf_tag], [4 x ptr] }
%struct.__cancel_jmp_buf_tag = type { [22 x i64], i32 }

@key = internal global i32 0, align 4
@started = internal global %union.pthread_barrier_t zeroinitializer, align 8
@.str = private unnamed_addr constant [5 x i8] c"%ld\0A\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@.str.2 = private unnamed_addr constant [4 x i8] c"key\00", align 1
@.str.3 = private unnamed_addr constant [5 x i8] c"exit\00", align 1
@.str.4 = private unnamed_addr constant [7 x i8] c"cancel\00", align 1
@.str.5 = private unnamed_addr constant [5 x i8] c"last\00", align 1

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i64, align 8
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  store i32 0, ptr %1, align 4
  call void @llvm.lifetime.start.p0(ptr %2) #7
  call void @llvm.lifetime.start.p0(ptr %3) #7
  %5 = call i32 @pthread_key_create(ptr noundef @key, ptr noundef @say) #7
  %6 = call i32 @pthread_barrier_init(ptr noundef @started, ptr noundef null, i32 noundef 2) #7
  %7 = call i32 @pthread_create(ptr noundef %2, ptr noundef null, ptr noundef @returning, ptr noundef inttoptr (i64 1 to ptr)) #7
  %8 = load i64, ptr %2, align 8, !tbaa !9
  %9 = call i32 @pthread_join(i64 noundef %8, ptr noundef %3)
  %10 = load ptr, ptr %3, align 8, !tbaa !11
  %11 = ptrtoint ptr %10 to i64
  %12 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %11)
  %13 = call i32 @pthread_create(ptr noundef %2, ptr noundef null, ptr noundef @exiting, ptr noundef inttoptr (i64 2 to ptr)) #7
  %14 = load i64, ptr %2, align 8, !tbaa !9
  %15 = call i32 @pthread_join(i64 noundef %14, ptr noundef %3)
  %16 = load ptr, ptr %3, align 8, !tbaa !11
  %17 = ptrtoint ptr %16 to i64
  %18 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %17)
  %19 = call i32 @pthread_create(ptr noundef %2, ptr noundef null, ptr noundef @waiting, ptr noundef null) #7
  %20 = call i32 @pthread_barrier_wait(ptr noundef @started) #7
  %21 = load i64, ptr %2, align 8, !tbaa !9
  %22 = call i32 @pthread_cancel(i64 noundef %21)
  %23 = load i64, ptr %2, align 8, !tbaa !9
  %24 = call i32 @pthread_join(i64 noundef %23, ptr noundef %3)
  %25 = load ptr, ptr %3, align 8, !tbaa !11
  %26 = icmp eq ptr %25, inttoptr (i64 -1 to ptr)
  %27 = zext i1 %26 to i32
  %28 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %27)
  call void @llvm.lifetime.start.p0(ptr %4) #7
  %29 = call i32 @thrd_create(ptr noundef %2, ptr noundef @standard, ptr noundef inttoptr (i64 4 to ptr))
  %30 = load i64, ptr %2, align 8, !tbaa !9
  %31 = call i32 @thrd_join(i64 noundef %30, ptr noundef %4)
  %32 = load i32, ptr %4, align 4, !tbaa !5
  %33 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %32)
  %34 = call i32 @pthread_create(ptr noundef %2, ptr noundef null, ptr noundef @last, ptr noundef null) #7
  call void @pthread_exit(ptr noundef null) #8
  unreachable
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nounwind
declare i32 @pthread_key_create(ptr noundef, ptr noundef) #2

; Function Attrs: nounwind uwtable
define internal void @say(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8, !tbaa !11
  %3 = load ptr, ptr %2, align 8, !tbaa !11
  %4 = call i32 @puts(ptr noundef %3)
  ret void
}

; Function Attrs: nounwind
declare i32 @pthread_barrier_init(ptr noundef, ptr noundef, i32 noundef) #2

; Function Attrs: nounwind
declare i32 @pthread_create(ptr noundef, ptr noundef, ptr noundef, ptr noundef) #2

; Function Attrs: nounwind uwtable
define internal ptr @returning(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8, !tbaa !11
  %3 = load i32, ptr @key, align 4, !tbaa !5
  %4 = call i32 @pthread_setspecific(i32 noundef %3, ptr noundef @.str.2) #7
  %5 = load ptr, ptr %2, align 8, !tbaa !11
  ret ptr %5
}

declare i32 @pthread_join(i64 noundef, ptr noundef) #3

declare i32 @printf(ptr noundef, ...) #3

; Function Attrs: nounwind uwtable
define internal ptr @exiting(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  %4 = alloca %struct.__pthread_unwind_buf_t, align 16
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  %7 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !11
  br label %8

8:                                                ; preds = %1
  call void @llvm.lifetime.start.p0(ptr %4) #7
  call void @llvm.lifetime.start.p0(ptr %5) #7
  store ptr @say, ptr %5, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %6) #7
  store ptr @.str.3, ptr %6, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %7) #7
  %9 = getelementptr inbounds nuw %struct.__pthread_unwind_buf_t, ptr %4, i32 0, i32 0
  %10 = getelementptr inbounds [1 x %struct.__cancel_jmp_buf_tag], ptr %9, i64 0, i64 0
  %11 = call i32 @__sigsetjmp(ptr noundef %10, i32 noundef 0) #9
  store i32 %11, ptr %7, align 4, !tbaa !5
  %12 = load i32, ptr %7, align 4, !tbaa !5
  %13 = sext i32 %12 to i64
  %14 = call i64 @llvm.expect.i64(i64 %13, i64 0)
  %15 = icmp ne i64 %14, 0
  br i1 %15, label %16, label %19

16:                                               ; preds = %8
  %17 = load ptr, ptr %5, align 8, !tbaa !11
  %18 = load ptr, ptr %6, align 8, !tbaa !11
  call void %17(ptr noundef %18)
  call void @__pthread_unwind_next(ptr noundef %4) #8
  unreachable

19:                                               ; preds = %8
  call void @__pthread_register_cancel(ptr noundef %4)
  br label %20

20:                                               ; preds = %19
  %21 = load ptr, ptr %3, align 8, !tbaa !11
  call void @pthread_exit(ptr noundef %21) #8
  unreachable

22:                                               ; No predecessors!
  br label %23

23:                                               ; preds = %22
  call void @__pthread_unregister_cancel(ptr noundef %4)
  call void @llvm.lifetime.end.p0(ptr %7) #7
  call void @llvm.lifetime.end.p0(ptr %6) #7
  call void @llvm.lifetime.end.p0(ptr %5) #7
  call void @llvm.lifetime.end.p0(ptr %4) #7
  br label %24

24:                                               ; preds = %23
  %25 = load ptr, ptr %2, align 8
  ret ptr %25
}

; Function Attrs: nounwind uwtable
define internal ptr @waiting(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  %4 = alloca %struct.__pthread_unwind_buf_t, align 16
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  %7 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !11
  br label %8

8:                                                ; preds = %1
  call void @llvm.lifetime.start.p0(ptr %4) #7
  call void @llvm.lifetime.start.p0(ptr %5) #7
  store ptr @say, ptr %5, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %6) #7
  store ptr @.str.4, ptr %6, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %7) #7
  %9 = getelementptr inbounds nuw %struct.__pthread_unwind_buf_t, ptr %4, i32 0, i32 0
  %10 = getelementptr inbounds [1 x %struct.__cancel_jmp_buf_tag], ptr %9, i64 0, i64 0
  %11 = call i32 @__sigsetjmp(ptr noundef %10, i32 noundef 0) #9
  store i32 %11, ptr %7, align 4, !tbaa !5
  %12 = load i32, ptr %7, align 4, !tbaa !5
  %13 = sext i32 %12 to i64
  %14 = call i64 @llvm.expect.i64(i64 %13, i64 0)
  %15 = icmp ne i64 %14, 0
  br i1 %15, label %16, label %19

16:                                               ; preds = %8
  %17 = load ptr, ptr %5, align 8, !tbaa !11
  %18 = load ptr, ptr %6, align 8, !tbaa !11
  call void %17(ptr noundef %18)
  call void @__pthread_unwind_next(ptr noundef %4) #8
  unreachable

19:                                               ; preds = %8
  call void @__pthread_register_cancel(ptr noundef %4)
  br label %20

20:                                               ; preds = %19
  %21 = call i32 @pthread_barrier_wait(ptr noundef @started) #7
  br label %22

22:                                               ; preds = %22, %20
  %23 = call i32 @sleep(i32 noundef 100)
  br label %22

24:                                               ; No predecessors!
  br label %25

25:                                               ; preds = %24
  call void @__pthread_unregister_cancel(ptr noundef %4)
  call void @llvm.lifetime.end.p0(ptr %7) #7
  call void @llvm.lifetime.end.p0(ptr %6) #7
  call void @llvm.lifetime.end.p0(ptr %5) #7
  call void @llvm.lifetime.end.p0(ptr %4) #7
  br label %26

26:                                               ; preds = %25
  %27 = load ptr, ptr %2, align 8
  ret ptr %27
}

; Function Attrs: nounwind
declare i32 @pthread_barrier_wait(ptr noundef) #2

declare i32 @pthread_cancel(i64 noundef) #3

declare i32 @thrd_create(ptr noundef, ptr noundef, ptr noundef) #3

; Function Attrs: nounwind uwtable
define internal i32 @standard(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8, !tbaa !11
  %3 = load ptr, ptr %2, align 8, !tbaa !11
  %4 = ptrtoint ptr %3 to i64
  %5 = trunc i64 %4 to i32
  call void @thrd_exit(i32 noundef %5) #8
  unreachable
}

declare i32 @thrd_join(i64 noundef, ptr noundef) #3

; Function Attrs: nounwind uwtable
define internal ptr @last(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8, !tbaa !11
  %3 = call i32 @usleep(i32 noundef 10000)
  %4 = call i32 @puts(ptr noundef @.str.5)
  ret ptr null
}

; Function Attrs: noreturn
declare void @pthread_exit(ptr noundef) #4

declare i32 @puts(ptr noundef) #3

; Function Attrs: nounwind
declare i32 @pthread_setspecific(i32 noundef, ptr noundef) #2

; Function Attrs: nounwind returns_twice
declare i32 @__sigsetjmp(ptr noundef, i32 noundef) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare i64 @llvm.expect.i64(i64, i64) #6

; Function Attrs: noreturn
declare extern_weak void @__pthread_unwind_next(ptr noundef) #4

declare void @__pthread_register_cancel(ptr noundef) #3

declare void @__pthread_unregister_cancel(ptr noundef) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare i32 @sleep(i32 noundef) #3

; Function Attrs: noreturn
declare void @thrd_exit(i32 noundef) #4

declare i32 @usleep(i32 noundef) #3

attributes #0 = { nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #3 = { "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #4 = { noreturn "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #5 = { nounwind returns_twice "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #6 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #7 = { nounwind }
attributes #8 = { noreturn }
attributes #9 = { nounwind returns_twice }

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
!10 = !{!"long", !7, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"any pointer", !7, i64 0}
