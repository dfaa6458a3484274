source_filename = "fork-exit-deletes-file.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@path = internal global [15 x i8] c"scratch-XXXXXX\00", align 1
@.str = private unnamed_addr constant [14 x i8] c"file is there\00", align 1
@.str.1 = private unnamed_addr constant [13 x i8] c"file is gone\00", align 1

define dso_local i32 @main() #0 {
  %1 = call i32 @mkstemp(ptr noundef @path)
  %2 = call i32 @close(i32 noundef %1)
  %3 = call i32 @atexit(ptr noundef @tidy) #4
  %4 = call i32 @fork() #4
  %5 = icmp eq i32 %4, 0
  br i1 %5, label %6, label %7

6:                                                ; preds = %0
  call void @_exit(i32 noundef 0) #5
  unreachable

7:                                                ; preds = %0
  %8 = call i32 @wait(ptr noundef null)
  %9 = call i32 @access(ptr noundef @path, i32 noundef 0) #4
  %10 = icmp eq i32 %9, 0
  %11 = zext i1 %10 to i64
  %12 = select i1 %10, ptr @.str, ptr @.str.1
  %13 = call i32 @puts(ptr noundef %12)
  ret i32 0
}

declare i32 @close(i32 noundef) #1

declare i32 @mkstemp(ptr noundef) #1

declare i32 @atexit(ptr noundef) #2

define internal void @tidy() #0 {
  %1 = call i32 @unlink(ptr noundef @path) #4
  ret void
}

declare i32 @fork() #2

declare void @_exit(i32 noundef) #3

declare i32 @wait(ptr noundef) #1

declare i32 @puts(ptr noundef) #1

declare i32 @access(ptr noundef, i32 noundef) #2

declare i32 @unlink(ptr noundef) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }
attributes #5 = { noreturn }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
