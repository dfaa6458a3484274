source_filename = "start-and-exit.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [22 x i8] c"constructor %d %d %d\0A\00", align 1
@environ = external global ptr, align 8
@.str.1 = private unnamed_addr constant [16 x i8] c"last destructor\00", align 1
@.str.2 = private unnamed_addr constant [17 x i8] c"first destructor\00", align 1
@.str.3 = private unnamed_addr constant [7 x i8] c"status\00", align 1
@stdout = external global ptr, align 8
@.str.4 = private unnamed_addr constant [5 x i8] c"lost\00", align 1
@.str.5 = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@.str.6 = private unnamed_addr constant [8 x i8] c"/bin/sh\00", align 1
@.str.7 = private unnamed_addr constant [3 x i8] c"sh\00", align 1
@.str.8 = private unnamed_addr constant [3 x i8] c"-c\00", align 1
@.str.9 = private unnamed_addr constant [8 x i8] c"exit $#\00", align 1
@.str.10 = private unnamed_addr constant [2 x i8] c"1\00", align 1
@.str.11 = private unnamed_addr constant [2 x i8] c"2\00", align 1
@.str.12 = private unnamed_addr constant [2 x i8] c"3\00", align 1
@.str.13 = private unnamed_addr constant [2 x i8] c"4\00", align 1
@.str.14 = private unnamed_addr constant [2 x i8] c"5\00", align 1
@.str.15 = private unnamed_addr constant [2 x i8] c"6\00", align 1
@.str.16 = private unnamed_addr constant [23 x i8] c"added by a constructor\00", align 1
@.str.17 = private unnamed_addr constant [7 x i8] c"quick\0A\00", align 1
@.str.18 = private unnamed_addr constant [7 x i8] c"%s %d\0A\00", align 1
@.str.19 = private unnamed_addr constant [7 x i8] c"adding\00", align 1
@.str.20 = private unnamed_addr constant [19 x i8] c"added by a handler\00", align 1
@.str.21 = private unnamed_addr constant [13 x i8] c"child %d %d\0A\00", align 1
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @construct, ptr null }]
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @last, ptr null }, { i32, ptr, ptr } { i32 200, ptr @first, ptr null }]

define internal void @construct(i32 noundef %0, ptr noundef %1, ptr noundef %2) #0 {
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  store i32 %0, ptr %4, align 4
  store ptr %1, ptr %5, align 8
  store ptr %2, ptr %6, align 8
  %7 = load i32, ptr %4, align 4
  %8 = load ptr, ptr %5, align 8
  %9 = load i32, ptr %4, align 4
  %10 = sext i32 %9 to i64
  %11 = getelementptr inbounds ptr, ptr %8, i64 %10
  %12 = load ptr, ptr %11, align 8
  %13 = icmp eq ptr %12, null
  %14 = zext i1 %13 to i32
  %15 = load ptr, ptr %6, align 8
  %16 = load ptr, ptr @environ, align 8
  %17 = icmp eq ptr %15, %16
  %18 = zext i1 %17 to i32
  %19 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %7, i32 noundef %14, i32 noundef %18)
  %20 = call i32 @atexit(ptr noundef @early) #5
  ret void
}

declare i32 @printf(ptr noundef, ...) #1

declare i32 @atexit(ptr noundef) #2

define internal void @early() #0 {
  %1 = call i32 @puts(ptr noundef @.str.16)
  ret void
}

define internal void @last() #0 {
  %1 = call i32 @puts(ptr noundef @.str.1)
  ret void
}

declare i32 @puts(ptr noundef) #1

define internal void @first() #0 {
  %1 = call i32 @puts(ptr noundef @.str.2)
  ret void
}

define dso_local i32 @main(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  store i32 0, ptr %2, align 4
  store i32 %0, ptr %3, align 4
  %4 = call i32 @at_quick_exit(ptr noundef @quick) #5
  %5 = call i32 @on_exit(ptr noundef @with_status, ptr noundef @.str.3) #5
  %6 = call i32 @atexit(ptr noundef @adding) #5
  %7 = load ptr, ptr @stdout, align 8
  %8 = call i32 @fflush(ptr noundef %7)
  %9 = call i32 @fork() #5
  %10 = icmp ne i32 %9, 0
  br i1 %10, label %13, label %11

11:                                               ; preds = %1
  %12 = call i32 @puts(ptr noundef @.str.4)
  call void @quick_exit(i32 noundef 3) #6
  unreachable

13:                                               ; preds = %1
  call void @report_child()
  %14 = call i32 @fork() #5
  %15 = icmp ne i32 %14, 0
  br i1 %15, label %19, label %16

16:                                               ; preds = %13
  %17 = call i32 @close(i32 noundef 2)
  %18 = load i32, ptr %3, align 4
  call void (i32, i32, ptr, ...) @error(i32 noundef 4, i32 noundef 0, ptr noundef @.str.5, i32 noundef %18)
  br label %19

19:                                               ; preds = %16, %13
  call void @report_child()
  %20 = call i32 @fork() #5
  %21 = icmp ne i32 %20, 0
  br i1 %21, label %23, label %22

22:                                               ; preds = %19
  call void @abort() #6
  unreachable

23:                                               ; preds = %19
  call void @report_child()
  %24 = call i32 @fork() #5
  %25 = icmp ne i32 %24, 0
  br i1 %25, label %27, label %26

26:                                               ; preds = %23
  store volatile i32 0, ptr inttoptr (i64 8 to ptr), align 4
  br label %27

27:                                               ; preds = %26, %23
  call void @report_child()
  %28 = call i32 @fork() #5
  %29 = icmp ne i32 %28, 0
  br i1 %29, label %32, label %30

30:                                               ; preds = %27
  %31 = call i32 (ptr, ptr, ...) @execl(ptr noundef @.str.6, ptr noundef @.str.7, ptr noundef @.str.8, ptr noundef @.str.9, ptr noundef @.str.10, ptr noundef @.str.11, ptr noundef @.str.12, ptr noundef @.str.13, ptr noundef @.str.14, ptr noundef @.str.15, ptr noundef null) #5
  br label %32

32:                                               ; preds = %30, %27
  call void @report_child()
  ret i32 0
}

declare i32 @at_quick_exit(ptr noundef) #2

define internal void @quick() #0 {
  %1 = call i64 @write(i32 noundef 1, ptr noundef @.str.17, i64 noundef 6)
  ret void
}

declare i32 @on_exit(ptr noundef, ptr noundef) #2

define internal void @with_status(i32 noundef %0, ptr noundef %1) #0 {
  %3 = alloca i32, align 4
  %4 = alloca ptr, align 8
  store i32 %0, ptr %3, align 4
  store ptr %1, ptr %4, align 8
  %5 = load ptr, ptr %4, align 8
  %6 = load i32, ptr %3, align 4
  %7 = call i32 (ptr, ...) @printf(ptr noundef @.str.18, ptr noundef %5, i32 noundef %6)
  ret void
}

define internal void @adding() #0 {
  %1 = call i32 @puts(ptr noundef @.str.19)
  %2 = call i32 @atexit(ptr noundef @late) #5
  ret void
}

declare i32 @fflush(ptr noundef) #1

declare i32 @fork() #2

declare void @quick_exit(i32 noundef) #3

define internal void @report_child() #0 {
  %1 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %1) #5
  %2 = call i32 @wait(ptr noundef %1)
  %3 = load i32, ptr %1, align 4
  %4 = and i32 %3, 127
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %6, label %10

6:                                                ; preds = %0
  %7 = load i32, ptr %1, align 4
  %8 = and i32 %7, 65280
  %9 = ashr i32 %8, 8
  br label %11

10:                                               ; preds = %0
  br label %11

11:                                               ; preds = %10, %6
  %12 = phi i32 [ %9, %6 ], [ -1, %10 ]
  %13 = load i32, ptr %1, align 4
  %14 = and i32 %13, 127
  %15 = add nsw i32 %14, 1
  %16 = trunc i32 %15 to i8
  %17 = sext i8 %16 to i32
  %18 = ashr i32 %17, 1
  %19 = icmp sgt i32 %18, 0
  br i1 %19, label %20, label %23

20:                                               ; preds = %11
  %21 = load i32, ptr %1, align 4
  %22 = and i32 %21, 127
  br label %24

23:                                               ; preds = %11
  br label %24

24:                                               ; preds = %23, %20
  %25 = phi i32 [ %22, %20 ], [ 0, %23 ]
  %26 = call i32 (ptr, ...) @printf(ptr noundef @.str.21, i32 noundef %12, i32 noundef %25)
  %27 = load ptr, ptr @stdout, align 8
  %28 = call i32 @fflush(ptr noundef %27)
  call void @llvm.lifetime.end.p0(ptr %1) #5
  ret void
}

declare i32 @close(i32 noundef) #1

declare void @error(i32 noundef, i32 noundef, ptr noundef, ...) #1

declare void @abort() #3

declare i32 @execl(ptr noundef, ptr noundef, ...) #2

declare i64 @write(i32 noundef, ptr noundef, i64 noundef) #1

define internal void @late() #0 {
  %1 = call i32 @puts(ptr noundef @.str.20)
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

declare i32 @wait(ptr noundef) #1

declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nounwind }
attributes #6 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
