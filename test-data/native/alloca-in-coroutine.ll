source_filename = "alloca-in-coroutine.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.ucontext_t = type { i64, ptr, %struct.stack_t, %struct.mcontext_t, %struct.__sigset_t, %struct._libc_fpstate, [4 x i64] }
%struct.stack_t = type { ptr, i32, i64 }
%struct.mcontext_t = type { [23 x i64], ptr, [8 x i64] }
%struct.__sigset_t = type { [16 x i64] }
%struct._libc_fpstate = type { i16, i16, i16, i16, i64, i64, i32, i32, [8 x %struct._libc_fpxreg], [16 x %struct._libc_xmmreg], [24 x i32] }
%struct._libc_fpxreg = type { [4 x i16], i16, [3 x i16] }
%struct._libc_xmmreg = type { [4 x i32] }

@n = dso_local global i32 8, align 4
@away = internal global %struct.ucontext_t zeroinitializer, align 8
@stack = internal global [65536 x i8] zeroinitializer, align 16
@home = internal global %struct.ucontext_t zeroinitializer, align 8
@.str = private unnamed_addr constant [5 x i8] c"mine\00", align 1
@.str.1 = private unnamed_addr constant [2 x i8] c"x\00", align 1

define dso_local i32 @main() #0 {
  %1 = call i32 @getcontext(ptr noundef @away) #6
  store ptr @stack, ptr getelementptr inbounds nuw (%struct.ucontext_t, ptr @away, i32 0, i32 2), align 8
  store i64 65536, ptr getelementptr inbounds nuw (%struct.stack_t, ptr getelementptr inbounds nuw (%struct.ucontext_t, ptr @away, i32 0, i32 2), i32 0, i32 2), align 8
  store ptr @home, ptr getelementptr inbounds nuw (%struct.ucontext_t, ptr @away, i32 0, i32 1), align 8
  call void (ptr, ptr, i32, ...) @makecontext(ptr noundef @away, ptr noundef @coroutine, i32 noundef 0) #7
  call void @resume()
  call void @other()
  call void @resume()
  ret i32 0
}

declare i32 @getcontext(ptr noundef) #1

declare void @makecontext(ptr noundef, ptr noundef, i32 noundef, ...) #2

define internal void @coroutine() #0 {
  %1 = alloca ptr, align 8
  %2 = alloca i64, align 8
  %3 = load volatile i32, ptr @n, align 4
  %4 = zext i32 %3 to i64
  %5 = call ptr @llvm.stacksave.p0()
  store ptr %5, ptr %1, align 8
  %6 = alloca i8, i64 %4, align 16
  store i64 %4, ptr %2, align 8
  %7 = call ptr @strcpy(ptr noundef %6, ptr noundef @.str) #7
  %8 = call i32 @swapcontext(ptr noundef @away, ptr noundef @home) #7
  %9 = call i32 @puts(ptr noundef %6)
  %10 = load ptr, ptr %1, align 8
  call void @llvm.stackrestore.p0(ptr %10)
  ret void
}

define internal void @resume() #0 {
  %1 = alloca ptr, align 8
  %2 = alloca i64, align 8
  %3 = load volatile i32, ptr @n, align 4
  %4 = zext i32 %3 to i64
  %5 = call ptr @llvm.stacksave.p0()
  store ptr %5, ptr %1, align 8
  %6 = alloca i8, i64 %4, align 16
  store i64 %4, ptr %2, align 8
  %7 = call ptr @strcpy(ptr noundef %6, ptr noundef @.str.1) #7
  %8 = call i32 @swapcontext(ptr noundef @home, ptr noundef @away) #7
  %9 = load ptr, ptr %1, align 8
  call void @llvm.stackrestore.p0(ptr %9)
  ret void
}

define internal void @other() #0 {
  %1 = alloca ptr, align 8
  %2 = alloca i64, align 8
  %3 = load volatile i32, ptr @n, align 4
  %4 = mul nsw i32 %3, 8
  %5 = zext i32 %4 to i64
  %6 = call ptr @llvm.stacksave.p0()
  store ptr %6, ptr %1, align 8
  %7 = alloca i8, i64 %5, align 16
  store i64 %5, ptr %2, align 8
  %8 = load volatile i32, ptr @n, align 4
  %9 = mul nsw i32 %8, 8
  %10 = sub nsw i32 %9, 1
  %11 = sext i32 %10 to i64
  call void @llvm.memset.p0.i64(ptr align 16 %7, i8 88, i64 %11, i1 false)
  %12 = load volatile i32, ptr @n, align 4
  %13 = mul nsw i32 %12, 8
  %14 = sub nsw i32 %13, 1
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds i8, ptr %7, i64 %15
  store i8 0, ptr %16, align 1
  %17 = load i8, ptr %7, align 16
  %18 = icmp ne i8 %17, 0
  br i1 %18, label %21, label %19

19:                                               ; preds = %0
  %20 = call i32 @puts(ptr noundef %7)
  br label %21

21:                                               ; preds = %19, %0
  %22 = load ptr, ptr %1, align 8
  call void @llvm.stackrestore.p0(ptr %22)
  ret void
}

declare ptr @llvm.stacksave.p0() #3

declare ptr @strcpy(ptr noundef, ptr noundef) #2

declare i32 @swapcontext(ptr noundef, ptr noundef) #2

declare i32 @puts(ptr noundef) #4

declare void @llvm.stackrestore.p0(ptr) #3

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #5

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nounwind returns_twice "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind willreturn }
attributes #4 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #6 = { nounwind returns_twice }
attributes #7 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
