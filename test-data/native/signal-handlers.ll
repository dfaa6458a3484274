source_filename = "signal-handlers.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%union.anon = type { ptr }
%struct.__sigset_t = type { [16 x i64] }
%struct.__jmp_buf_tag = type { [8 x i64], i32, %struct.__sigset_t }
%struct.sigaction = type { %union.anon, %struct.__sigset_t, i32, ptr }

@.str = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@.str.1 = private unnamed_addr constant [8 x i8] c" %d %d\0A\00", align 1
@count = internal global i32 0, align 4
@__const.main.once = private unnamed_addr constant { %union.anon, %struct.__sigset_t, i32, [4 x i8], ptr } { %union.anon { ptr @note }, %struct.__sigset_t zeroinitializer, i32 -2147483648, [4 x i8] zeroinitializer, ptr null }, align 8
@out = internal global [1 x %struct.__jmp_buf_tag] zeroinitializer, align 16
@.str.2 = private unnamed_addr constant [11 x i8] c"caught %d\0A\00", align 1
@.str.3 = private unnamed_addr constant [15 x i8] c"leaving on %d\0A\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca i32, align 4
  %2 = alloca %struct.sigaction, align 8
  %3 = alloca %struct.sigaction, align 8
  %4 = alloca %struct.__sigset_t, align 8
  %5 = alloca i32, align 4
  store i32 0, ptr %1, align 4
  %6 = call ptr @signal(i32 noundef 10, ptr noundef @note) #7
  %7 = icmp eq ptr %6, null
  %8 = zext i1 %7 to i32
  %9 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %8)
  %10 = call i32 @raise(i32 noundef 10) #7
  %11 = call i32 @getpid() #7
  %12 = call i32 @kill(i32 noundef %11, i32 noundef 10) #7
  %13 = call ptr @signal(i32 noundef 10, ptr noundef inttoptr (i64 1 to ptr)) #7
  %14 = icmp eq ptr %13, @note
  %15 = zext i1 %14 to i32
  %16 = load volatile i32, ptr @count, align 4
  %17 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %15, i32 noundef %16)
  %18 = call i32 @raise(i32 noundef 10) #7
  %19 = call i32 @raise(i32 noundef 17) #7
  call void @llvm.lifetime.start.p0(ptr %2) #7
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 @__const.main.once, i64 152, i1 false)
  call void @llvm.lifetime.start.p0(ptr %3) #7
  call void @llvm.lifetime.start.p0(ptr %4) #7
  %20 = call i32 @sigemptyset(ptr noundef %4) #7
  %21 = call i32 @sigaddset(ptr noundef %4, i32 noundef 12) #7
  %22 = call i32 @sigprocmask(i32 noundef 0, ptr noundef %4, ptr noundef null) #7
  %23 = call i32 @sigaction(i32 noundef 12, ptr noundef %2, ptr noundef null) #7
  %24 = call i32 @raise(i32 noundef 12) #7
  %25 = load volatile i32, ptr @count, align 4
  %26 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %25)
  %27 = call i32 @sigprocmask(i32 noundef 1, ptr noundef %4, ptr noundef null) #7
  %28 = call i32 @sigaction(i32 noundef 12, ptr noundef null, ptr noundef %3) #7
  %29 = load volatile i32, ptr @count, align 4
  %30 = getelementptr inbounds nuw %struct.sigaction, ptr %3, i32 0, i32 0
  %31 = load ptr, ptr %30, align 8
  %32 = icmp eq ptr %31, null
  %33 = zext i1 %32 to i32
  %34 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %29, i32 noundef %33)
  %35 = call ptr @signal(i32 noundef 14, ptr noundef @jump) #7
  %36 = call ptr @signal(i32 noundef 11, ptr noundef @jump) #7
  call void @llvm.lifetime.start.p0(ptr %5) #7
  %37 = call i32 @__sigsetjmp(ptr noundef @out, i32 noundef 1) #8
  store i32 %37, ptr %5, align 4
  %38 = load i32, ptr %5, align 4
  %39 = call i32 (ptr, ...) @printf(ptr noundef @.str.2, i32 noundef %38)
  %40 = load i32, ptr %5, align 4
  %41 = icmp eq i32 %40, 0
  br i1 %41, label %42, label %45

42:                                               ; preds = %0
  %43 = call i32 @ualarm(i32 noundef 1000, i32 noundef 0) #7
  %44 = call i32 @sleep(i32 noundef 100)
  br label %45

45:                                               ; preds = %42, %0
  %46 = load i32, ptr %5, align 4
  %47 = icmp eq i32 %46, 14
  br i1 %47, label %48, label %49

48:                                               ; preds = %45
  store volatile i32 0, ptr inttoptr (i64 8 to ptr), align 4
  br label %49

49:                                               ; preds = %48, %45
  %50 = call ptr @signal(i32 noundef 6, ptr noundef @leave) #7
  call void @abort() #9
  unreachable
}

declare i32 @printf(ptr noundef, ...) #1

declare ptr @signal(i32 noundef, ptr noundef) #2

define internal void @note(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = load volatile i32, ptr @count, align 4
  %5 = add nsw i32 %4, %3
  store volatile i32 %5, ptr @count, align 4
  ret void
}

declare i32 @raise(i32 noundef) #2

declare i32 @kill(i32 noundef, i32 noundef) #2

declare i32 @getpid() #2

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

declare i32 @sigemptyset(ptr noundef) #2

declare i32 @sigaddset(ptr noundef, i32 noundef) #2

declare i32 @sigprocmask(i32 noundef, ptr noundef, ptr noundef) #2

declare i32 @sigaction(i32 noundef, ptr noundef, ptr noundef) #2

define internal void @jump(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  call void @siglongjmp(ptr noundef @out, i32 noundef %3) #9
  unreachable
}

declare i32 @__sigsetjmp(ptr noundef, i32 noundef) #5

declare i32 @ualarm(i32 noundef, i32 noundef) #2

declare i32 @sleep(i32 noundef) #1

define internal void @leave(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %3 = load i32, ptr %2, align 4
  %4 = call i32 (ptr, ...) @printf(ptr noundef @.str.3, i32 noundef %3)
  call void @exit(i32 noundef 0) #9
  unreachable
}

declare void @abort() #6

declare void @siglongjmp(ptr noundef, i32 noundef) #6

declare void @exit(i32 noundef) #6

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nounwind returns_twice "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nounwind }
attributes #8 = { nounwind returns_twice }
attributes #9 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
