source_filename = "complex-division.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@a = dso_local global double 1.000000e+00, align 8
@b = dso_local global double 2.000000e+00, align 8
@.str = private unnamed_addr constant [7 x i8] c"%g %g\0A\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca { double, double }, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #3
  %2 = load volatile double, ptr @a, align 8
  %3 = load volatile double, ptr @b, align 8
  %4 = fmul double %3, 0.000000e+00
  %5 = fmul double %3, 1.000000e+00
  %6 = fadd double %2, %4
  %7 = load volatile double, ptr @b, align 8
  %8 = load volatile double, ptr @a, align 8
  %9 = fmul double %8, 0.000000e+00
  %10 = fmul double %8, 1.000000e+00
  %11 = fadd double %7, %9
  %12 = call { double, double } @__divdc3(double noundef %6, double noundef %5, double noundef %11, double noundef %10) #3
  %13 = extractvalue { double, double } %12, 0
  %14 = extractvalue { double, double } %12, 1
  %15 = getelementptr inbounds nuw { double, double }, ptr %1, i32 0, i32 0
  %16 = getelementptr inbounds nuw { double, double }, ptr %1, i32 0, i32 1
  store double %13, ptr %15, align 8
  store double %14, ptr %16, align 8
  %17 = getelementptr inbounds nuw { double, double }, ptr %1, i32 0, i32 0
  %18 = load double, ptr %17, align 8
  %19 = getelementptr inbounds nuw { double, double }, ptr %1, i32 0, i32 1
  %20 = load double, ptr %19, align 8
  %21 = getelementptr inbounds nuw { double, double }, ptr %1, i32 0, i32 0
  %22 = load double, ptr %21, align 8
  %23 = getelementptr inbounds nuw { double, double }, ptr %1, i32 0, i32 1
  %24 = load double, ptr %23, align 8
  %25 = call i32 (ptr, ...) @printf(ptr noundef @.str, double noundef %18, double noundef %24)
  call void @llvm.lifetime.end.p0(ptr %1) #3
  ret i32 0
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare { double, double } @__divdc3(double, double, double, double)

declare i32 @printf(ptr noundef, ...) #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
