source_filename = "invoke-skips-cleanup.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.__pthread_cleanup_frame = type { ptr, ptr, i32, i32 }

@.str = private unnamed_addr constant [7 x i8] c"joined\00", align 1
@__const.w.__clframe = private unnamed_addr constant %struct.__pthread_cleanup_frame { ptr @c, ptr null, i32 1, i32 0 }, align 8
@.str.1 = private unnamed_addr constant [8 x i8] c"cleanup\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #7
  %2 = call i32 @pthread_create(ptr noundef %1, ptr noundef null, ptr noundef @w, ptr noundef null) #7
  %3 = load i64, ptr %1, align 8
  %4 = call i32 @pthread_join(i64 noundef %3, ptr noundef null)
  %5 = call i32 @puts(ptr noundef @.str)
  call void @llvm.lifetime.end.p0(ptr %1) #7
  ret i32 0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @pthread_create(ptr noundef, ptr noundef, ptr noundef, ptr noundef) #2

define internal ptr @w(ptr noundef %0) #0 personality ptr @__gcc_personality_v0 {
  %2 = alloca ptr, align 8
  %3 = alloca %struct.__pthread_cleanup_frame, align 8
  %4 = alloca ptr, align 8
  %5 = alloca i32, align 4
  store ptr %0, ptr %2, align 8
  br label %6

6:                                                ; preds = %1
  call void @llvm.lifetime.start.p0(ptr %3) #7
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %3, ptr align 8 @__const.w.__clframe, i64 24, i1 false)
  invoke void @pthread_exit(ptr noundef null) #8
          to label %7 unwind label %8

7:                                                ; preds = %6
  unreachable

8:                                                ; preds = %6
  %9 = landingpad { ptr, i32 }
          cleanup
  %10 = extractvalue { ptr, i32 } %9, 0
  store ptr %10, ptr %4, align 8
  %11 = extractvalue { ptr, i32 } %9, 1
  store i32 %11, ptr %5, align 4
  invoke void @__pthread_cleanup_routine(ptr noundef %3)
          to label %12 unwind label %19

12:                                               ; preds = %8
  call void @llvm.lifetime.end.p0(ptr %3) #7
  br label %14

13:                                               ; No predecessors!
  ret ptr null

14:                                               ; preds = %12
  %15 = load ptr, ptr %4, align 8
  %16 = load i32, ptr %5, align 4
  %17 = insertvalue { ptr, i32 } poison, ptr %15, 0
  %18 = insertvalue { ptr, i32 } %17, i32 %16, 1
  resume { ptr, i32 } %18

19:                                               ; preds = %8
  %20 = landingpad { ptr, i32 }
          catch ptr null
  call void @abort() #9
  unreachable
}

declare i32 @pthread_join(i64 noundef, ptr noundef) #3

declare i32 @puts(ptr noundef) #3

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define internal void @c(ptr noundef %0) #0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = call i32 @puts(ptr noundef @.str.1)
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #4

define available_externally void @__pthread_cleanup_routine(ptr noundef %0) #5 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.__pthread_cleanup_frame, ptr %3, i32 0, i32 2
  %5 = load i32, ptr %4, align 8
  %6 = icmp ne i32 %5, 0
  br i1 %6, label %7, label %14

7:                                                ; preds = %1
  %8 = load ptr, ptr %2, align 8
  %9 = getelementptr inbounds nuw %struct.__pthread_cleanup_frame, ptr %8, i32 0, i32 0
  %10 = load ptr, ptr %9, align 8
  %11 = load ptr, ptr %2, align 8
  %12 = getelementptr inbounds nuw %struct.__pthread_cleanup_frame, ptr %11, i32 0, i32 1
  %13 = load ptr, ptr %12, align 8
  call void %10(ptr noundef %13)
  br label %14

14:                                               ; preds = %7, %1
  ret void
}

declare void @pthread_exit(ptr noundef) #6

declare i32 @__gcc_personality_v0(...)

declare void @abort()

attributes #0 = { uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { inlinehint uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nounwind }
attributes #8 = { noreturn }
attributes #9 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
