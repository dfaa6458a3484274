source_filename = "thread-locals.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Named = type { ptr }

$_ZN5NamedD2Ev = comdat any

$_ZTW5named = comdat any

$__clang_call_terminate = comdat any

$_ZTW7counter = comdat any

$_ZTW7pointer = comdat any

$_ZTW7aligned = comdat any

@counter = dso_local thread_local global i32 10, align 4
@_ZL6shared = internal global i32 5, align 4
@pointer = dso_local thread_local global ptr @_ZL6shared, align 8
@aligned = dso_local thread_local global [3000 x i8] zeroinitializer, align 256
@.str = private unnamed_addr constant [8 x i8] c"unnamed\00", align 1
@named = dso_local thread_local global %struct.Named { ptr @.str }, align 8
@__dso_handle = external hidden global i8
@_ZL3key = internal global i32 0, align 4
@.str.1 = private unnamed_addr constant [5 x i8] c"main\00", align 1
@.str.2 = private unnamed_addr constant [2 x i8] c"b\00", align 1
@.str.3 = private unnamed_addr constant [2 x i8] c"a\00", align 1
@.str.4 = private unnamed_addr constant [15 x i8] c"%s ends at %d\0A\00", align 1
@.str.5 = private unnamed_addr constant [30 x i8] c"the key's destructor sees %d\0A\00", align 1
@.str.6 = private unnamed_addr constant [13 x i8] c"exit handler\00", align 1
@.str.7 = private unnamed_addr constant [26 x i8] c"%s starts at %d %d %d %d\0A\00", align 1
@__tls_guard = internal thread_local global i8 0, align 1

@_ZTH5named = dso_local alias void (), ptr @__tls_init

define internal void @__cxx_global_var_init() #0 section ".text.startup" {
  %1 = call i32 @__cxa_thread_atexit(ptr @_ZN5NamedD2Ev, ptr @named, ptr @__dso_handle) #2
  ret void
}

define linkonce_odr dso_local void @_ZN5NamedD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %0) unnamed_addr #1 comdat align 2 personality ptr @__gxx_personality_v0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Named, ptr %3, i32 0, i32 0
  %5 = load ptr, ptr %4, align 8
  %6 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  %7 = load i32, ptr %6, align 4
  %8 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.4, ptr noundef %5, i32 noundef %7)
          to label %9 unwind label %10

9:                                                ; preds = %1
  ret void

10:                                               ; preds = %1
  %11 = landingpad { ptr, i32 }
          catch ptr null
  %12 = extractvalue { ptr, i32 } %11, 0
  call void @__clang_call_terminate(ptr %12) #11
  unreachable
}

declare i32 @__cxa_thread_atexit(ptr, ptr, ptr) #2

define dso_local noundef i32 @main() #3 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  %3 = alloca i64, align 8
  store i32 0, ptr %1, align 4
  %4 = call i32 @pthread_key_create(ptr noundef @_ZL3key, ptr noundef @_ZL4latePv) #2
  %5 = call i32 @atexit(ptr noundef @_ZL7handlerv) #2
  %6 = call ptr @_ZTW5named()
  %7 = getelementptr inbounds nuw %struct.Named, ptr %6, i32 0, i32 0
  store ptr @.str.1, ptr %7, align 8
  %8 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  %9 = load i32, ptr %8, align 4
  %10 = add nsw i32 %9, 1
  store i32 %10, ptr %8, align 4
  call void @llvm.lifetime.start.p0(ptr %2) #2
  store i32 0, ptr %2, align 4
  br label %11

11:                                               ; preds = %26, %0
  %12 = load i32, ptr %2, align 4
  %13 = icmp slt i32 %12, 2
  br i1 %13, label %15, label %14

14:                                               ; preds = %11
  call void @llvm.lifetime.end.p0(ptr %2) #2
  br label %29

15:                                               ; preds = %11
  call void @llvm.lifetime.start.p0(ptr %3) #2
  %16 = load i32, ptr %2, align 4
  %17 = icmp ne i32 %16, 0
  br i1 %17, label %18, label %19

18:                                               ; preds = %15
  br label %20

19:                                               ; preds = %15
  br label %20

20:                                               ; preds = %19, %18
  %21 = phi ptr [ @.str.2, %18 ], [ @.str.3, %19 ]
  %22 = getelementptr inbounds [2 x i8], ptr %21, i64 0, i64 0
  %23 = call i32 @pthread_create(ptr noundef %3, ptr noundef null, ptr noundef @_ZL4workPv, ptr noundef %22) #2
  %24 = load i64, ptr %3, align 8
  %25 = call i32 @pthread_join(i64 noundef %24, ptr noundef null)
  call void @llvm.lifetime.end.p0(ptr %3) #2
  br label %26

26:                                               ; preds = %20
  %27 = load i32, ptr %2, align 4
  %28 = add nsw i32 %27, 1
  store i32 %28, ptr %2, align 4
  br label %11, !llvm.loop !4

29:                                               ; preds = %14
  %30 = load i32, ptr %1, align 4
  ret i32 %30
}

declare i32 @pthread_key_create(ptr noundef, ptr noundef) #4

define internal void @_ZL4latePv(ptr noundef %0) #5 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  %4 = load i32, ptr %3, align 4
  %5 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %4)
  ret void
}

declare i32 @atexit(ptr noundef) #4

define internal void @_ZL7handlerv() #5 {
  %1 = call i32 @puts(ptr noundef @.str.6)
  ret void
}

define weak_odr hidden noundef ptr @_ZTW5named() #6 comdat {
  call void @_ZTH5named()
  %1 = call align 8 ptr @llvm.threadlocal.address.p0(ptr align 8 @named)
  ret ptr %1
}

declare nonnull ptr @llvm.threadlocal.address.p0(ptr nonnull) #7

declare void @llvm.lifetime.start.p0(ptr captures(none)) #8

declare i32 @pthread_create(ptr noundef, ptr noundef, ptr noundef, ptr noundef) #4

define internal noundef ptr @_ZL4workPv(ptr noundef %0) #5 {
  %2 = alloca ptr, align 8
  %3 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %4 = load ptr, ptr %2, align 8
  %5 = call ptr @_ZTW5named()
  %6 = getelementptr inbounds nuw %struct.Named, ptr %5, i32 0, i32 0
  store ptr %4, ptr %6, align 8
  call void @llvm.lifetime.start.p0(ptr %3) #2
  %7 = call align 256 ptr @llvm.threadlocal.address.p0(ptr align 256 @aligned)
  %8 = getelementptr inbounds [3000 x i8], ptr %7, i64 0, i64 0
  store volatile ptr %8, ptr %3, align 8
  %9 = call ptr @_ZTW5named()
  %10 = getelementptr inbounds nuw %struct.Named, ptr %9, i32 0, i32 0
  %11 = load ptr, ptr %10, align 8
  %12 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  %13 = load i32, ptr %12, align 4
  %14 = call align 8 ptr @llvm.threadlocal.address.p0(ptr align 8 @pointer)
  %15 = load ptr, ptr %14, align 8
  %16 = load i32, ptr %15, align 4
  %17 = call align 256 ptr @llvm.threadlocal.address.p0(ptr align 256 @aligned)
  %18 = getelementptr inbounds [3000 x i8], ptr %17, i64 0, i64 2999
  %19 = load i8, ptr %18, align 1
  %20 = sext i8 %19 to i32
  %21 = load volatile ptr, ptr %3, align 8
  %22 = ptrtoint ptr %21 to i64
  %23 = srem i64 %22, 256
  %24 = trunc i64 %23 to i32
  %25 = call i32 (ptr, ...) @printf(ptr noundef @.str.7, ptr noundef %11, i32 noundef %13, i32 noundef %16, i32 noundef %20, i32 noundef %24)
  %26 = call ptr @_ZTW5named()
  %27 = getelementptr inbounds nuw %struct.Named, ptr %26, i32 0, i32 0
  %28 = load ptr, ptr %27, align 8
  %29 = getelementptr inbounds i8, ptr %28, i64 0
  %30 = load i8, ptr %29, align 1
  %31 = sext i8 %30 to i32
  %32 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  %33 = load i32, ptr %32, align 4
  %34 = add nsw i32 %33, %31
  store i32 %34, ptr %32, align 4
  %35 = call align 256 ptr @llvm.threadlocal.address.p0(ptr align 256 @aligned)
  %36 = getelementptr inbounds [3000 x i8], ptr %35, i64 0, i64 2999
  store i8 1, ptr %36, align 1
  %37 = load i32, ptr @_ZL3key, align 4
  %38 = load ptr, ptr %2, align 8
  %39 = call i32 @pthread_setspecific(i32 noundef %37, ptr noundef %38) #2
  call void @llvm.lifetime.end.p0(ptr %3) #2
  ret ptr null
}

declare i32 @pthread_join(i64 noundef, ptr noundef) #9

declare void @llvm.lifetime.end.p0(ptr captures(none)) #8

declare i32 @printf(ptr noundef, ...) #9

declare i32 @__gxx_personality_v0(...)

define linkonce_odr hidden void @__clang_call_terminate(ptr noundef %0) #10 comdat {
  %2 = call ptr @__cxa_begin_catch(ptr %0) #2
  call void @_ZSt9terminatev() #11
  unreachable
}

declare ptr @__cxa_begin_catch(ptr)

declare void @_ZSt9terminatev()

declare i32 @puts(ptr noundef) #9

declare i32 @pthread_setspecific(i32 noundef, ptr noundef) #4

define internal void @__tls_init() #0 {
  %1 = load i8, ptr @__tls_guard, align 1
  %2 = icmp eq i8 %1, 0
  br i1 %2, label %3, label %5, !prof !6

3:                                                ; preds = %0
  store i8 1, ptr @__tls_guard, align 1
  %4 = call ptr @llvm.invariant.start.p0(i64 1, ptr @__tls_guard)
  call void @__cxx_global_var_init()
  br label %5

5:                                                ; preds = %3, %0
  ret void
}

declare ptr @llvm.invariant.start.p0(i64 immarg, ptr captures(none)) #8

define weak_odr hidden noundef ptr @_ZTW7counter() #6 comdat {
  %1 = call align 4 ptr @llvm.threadlocal.address.p0(ptr align 4 @counter)
  ret ptr %1
}

define weak_odr hidden noundef ptr @_ZTW7pointer() #6 comdat {
  %1 = call align 8 ptr @llvm.threadlocal.address.p0(ptr align 8 @pointer)
  ret ptr %1
}

define weak_odr hidden noundef ptr @_ZTW7aligned() #6 comdat {
  %1 = call align 256 ptr @llvm.threadlocal.address.p0(ptr align 256 @aligned)
  ret ptr %1
}

attributes #0 = { uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind }
attributes #3 = { mustprogress norecurse uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { uwtable "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #8 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #9 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #10 = { noinline noreturn nounwind uwtable "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #11 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{!"branch_weights", i32 1, i32 1023}
