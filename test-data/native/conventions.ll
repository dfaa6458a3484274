source_filename = "conventions.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [7 x i8] c"%g %g\0A\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1
@.str.2 = private unnamed_addr constant [9 x i8] c"%ld %ld\0A\00", align 1
@__dso_handle = external global ptr, align 8
@.str.3 = private unnamed_addr constant [7 x i8] c"%d %d\0A\00", align 1
@.str.4 = private unnamed_addr constant [20 x i8] c"%d %g %ld %g %d %g\0A\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca i32, align 4
  %2 = alloca ptr, align 8
  %3 = alloca i64, align 8
  %4 = alloca i64, align 8
  %5 = alloca ptr, align 8
  store i32 0, ptr %1, align 4
  %6 = call win64cc double @mix(i32 noundef 1, double noundef 2.500000e+00, i64 noundef 3, float noundef 4.500000e+00, i32 noundef 5, double noundef 6.500000e+00)
  %7 = call win64cc double (i32, ...) @sum(i32 noundef 3, double noundef 5.000000e-01, i32 noundef 1, double noundef 2.500000e-01, i32 noundef 2, double noundef 1.250000e-01, i32 noundef 3)
  %8 = call i32 (ptr, ...) @printf(ptr noundef @.str, double noundef %6, double noundef %7)
  call void @llvm.lifetime.start.p0(ptr %2) #4
  store ptr @low_bits, ptr %2, align 8
  %9 = load ptr, ptr %2, align 8
  %10 = call i32 %9(ptr noundef inttoptr (i64 74565 to ptr), i32 noundef 7)
  %11 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %10)
  call void @llvm.lifetime.start.p0(ptr %3) #4
  store i64 41, ptr %3, align 8
  call void @llvm.lifetime.start.p0(ptr %4) #4
  %12 = load i64, ptr %3, align 8
  %13 = call i64 asm "", "=r,0,~{dirflag},~{fpsr},~{flags}"(i64 %12) #7, !srcloc !4
  store i64 %13, ptr %3, align 8
  %14 = load i64, ptr %3, align 8
  %15 = add nsw i64 %14, 1
  %16 = call i64 asm sideeffect "# only a comment\0A\09/* and another */", "=r,0,~{memory},~{dirflag},~{fpsr},~{flags}"(i64 %15) #4, !srcloc !5
  store i64 %16, ptr %4, align 8
  callbr void asm sideeffect "", "!i,~{dirflag},~{fpsr},~{flags}"() #4
          to label %17 [label %21], !srcloc !6

17:                                               ; preds = %0
  %18 = load i64, ptr %3, align 8
  %19 = load i64, ptr %4, align 8
  %20 = call i32 (ptr, ...) @printf(ptr noundef @.str.2, i64 noundef %18, i64 noundef %19)
  br label %21

21:                                               ; preds = %17, %0
  call void @llvm.x86.sse2.pause()
  store volatile ptr @__dso_handle, ptr %5, align 8
  %22 = call i32 @pthread_atfork(ptr noundef @nothing, ptr noundef null, ptr noundef null) #4
  %23 = load volatile ptr, ptr %5, align 8
  %24 = icmp ne ptr %23, null
  %25 = zext i1 %24 to i32
  %26 = call i32 (ptr, ...) @printf(ptr noundef @.str.3, i32 noundef %22, i32 noundef %25)
  call void @llvm.lifetime.end.p0(ptr %4) #4
  call void @llvm.lifetime.end.p0(ptr %3) #4
  call void @llvm.lifetime.end.p0(ptr %2) #4
  %27 = load i32, ptr %1, align 4
  ret i32 %27
}

declare i32 @printf(ptr noundef, ...) #1

define internal win64cc double @mix(i32 noundef %0, double noundef %1, i64 noundef %2, float noundef %3, i32 noundef %4, double noundef %5) #2 {
  %7 = alloca i32, align 4
  %8 = alloca double, align 8
  %9 = alloca i64, align 8
  %10 = alloca float, align 4
  %11 = alloca i32, align 4
  %12 = alloca double, align 8
  store i32 %0, ptr %7, align 4
  store double %1, ptr %8, align 8
  store i64 %2, ptr %9, align 8
  store float %3, ptr %10, align 4
  store i32 %4, ptr %11, align 4
  store double %5, ptr %12, align 8
  %13 = load i32, ptr %7, align 4
  %14 = load double, ptr %8, align 8
  %15 = load i64, ptr %9, align 8
  %16 = load float, ptr %10, align 4
  %17 = fpext float %16 to double
  %18 = load i32, ptr %11, align 4
  %19 = load double, ptr %12, align 8
  %20 = call i32 (ptr, ...) @printf(ptr noundef @.str.4, i32 noundef %13, double noundef %14, i64 noundef %15, double noundef %17, i32 noundef %18, double noundef %19)
  %21 = load i32, ptr %7, align 4
  %22 = sitofp i32 %21 to double
  %23 = load double, ptr %8, align 8
  %24 = fadd double %22, %23
  %25 = load i64, ptr %9, align 8
  %26 = sitofp i64 %25 to double
  %27 = fadd double %24, %26
  %28 = load float, ptr %10, align 4
  %29 = fpext float %28 to double
  %30 = fadd double %27, %29
  %31 = load i32, ptr %11, align 4
  %32 = sitofp i32 %31 to double
  %33 = fadd double %30, %32
  %34 = load double, ptr %12, align 8
  %35 = fadd double %33, %34
  ret double %35
}

define internal win64cc double @sum(i32 noundef %0, ...) #2 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca double, align 8
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #4
  call void @llvm.va_start.p0(ptr %3)
  call void @llvm.lifetime.start.p0(ptr %4) #4
  store double 0.000000e+00, ptr %4, align 8
  br label %5

5:                                                ; preds = %9, %1
  %6 = load i32, ptr %2, align 4
  %7 = add nsw i32 %6, -1
  store i32 %7, ptr %2, align 4
  %8 = icmp ne i32 %6, 0
  br i1 %8, label %9, label %21

9:                                                ; preds = %5
  %10 = load ptr, ptr %3, align 8
  %11 = getelementptr inbounds i8, ptr %10, i64 8
  store ptr %11, ptr %3, align 8
  %12 = load double, ptr %10, align 8
  %13 = load double, ptr %4, align 8
  %14 = fadd double %13, %12
  store double %14, ptr %4, align 8
  %15 = load ptr, ptr %3, align 8
  %16 = getelementptr inbounds i8, ptr %15, i64 8
  store ptr %16, ptr %3, align 8
  %17 = load i32, ptr %15, align 8
  %18 = sitofp i32 %17 to double
  %19 = load double, ptr %4, align 8
  %20 = fadd double %19, %18
  store double %20, ptr %4, align 8
  br label %5, !llvm.loop !7

21:                                               ; preds = %5
  call void @llvm.va_end.p0(ptr %3)
  %22 = load double, ptr %4, align 8
  call void @llvm.lifetime.end.p0(ptr %4) #4
  call void @llvm.lifetime.end.p0(ptr %3) #4
  ret double %22
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #3

define internal i64 @low_bits(i64 noundef %0) #2 {
  %2 = alloca i64, align 8
  store i64 %0, ptr %2, align 8
  %3 = load i64, ptr %2, align 8
  %4 = and i64 %3, 4095
  ret i64 %4
}

declare void @llvm.x86.sse2.pause() #4

declare i32 @pthread_atfork(ptr noundef, ptr noundef, ptr noundef) #5

define internal void @nothing() #0 {
  ret void
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #3

declare void @llvm.va_start.p0(ptr) #6

declare void @llvm.va_end.p0(ptr) #6

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nounwind }
attributes #5 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { nocallback nofree nosync nounwind willreturn }
attributes #7 = { nounwind memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i64 1060}
!5 = !{i64 1098, i64 1117}
!6 = !{i64 1196}
!7 = distinct !{!7, !8}
!8 = !{!"llvm.loop.mustprogress"}
