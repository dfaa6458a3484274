source_filename = "exit-on-small-thread.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%union.pthread_attr_t = type { i64, [48 x i8] }

@.str = private unnamed_addr constant [3 x i8] c"in\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca %union.pthread_attr_t, align 8
  %2 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #5
  %3 = call i32 @pthread_attr_init(ptr noundef %1) #5
  %4 = call i32 @pthread_attr_setstacksize(ptr noundef %1, i64 noundef 65536) #5
  call void @llvm.lifetime.start.p0(ptr %2) #5
  %5 = call i32 @pthread_create(ptr noundef %2, ptr noundef %1, ptr noundef @w, ptr noundef null) #5
  %6 = load i64, ptr %2, align 8
  %7 = call i32 @pthread_join(i64 noundef %6, ptr noundef null)
  call void @llvm.lifetime.end.p0(ptr %2) #5
  call void @llvm.lifetime.end.p0(ptr %1) #5
  ret i32 0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @pthread_attr_init(ptr noundef) #2

declare i32 @pthread_attr_setstacksize(ptr noundef, i64 noundef) #2

declare i32 @pthread_create(ptr noundef, ptr noundef, ptr noundef, ptr noundef) #2

define internal ptr @w(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = call i32 @puts(ptr noundef @.str)
  call void @exit(i32 noundef 0) #6
  unreachable
}

declare i32 @pthread_join(i64 noundef, ptr noundef) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare i32 @puts(ptr noundef) #3

declare void @exit(i32 noundef) #4

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nounwind }
attributes #6 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
