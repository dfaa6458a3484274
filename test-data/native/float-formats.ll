source_filename = "float-formats.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.__va_list_tag = type { i32, i32, ptr, ptr }

@.str = private unnamed_addr constant [27 x i8] c"0.333333333333333333333333\00", align 1
@.str.1 = private unnamed_addr constant [20 x i8] c"%.20Lf %La %La %La\0A\00", align 1
@.str.2 = private unnamed_addr constant [13 x i8] c"%La %La %La\0A\00", align 1
@.str.3 = private unnamed_addr constant [25 x i8] c"%La %La %La %La %La %La\0A\00", align 1
@.str.4 = private unnamed_addr constant [10 x i8] c"%La %llu\0A\00", align 1
@inputs = internal global [9 x double] [double 0x3FD5555555555555, double -2.500000e+00, double 6.551900e+04, double 6.552000e+04, double 3.000000e-08, double 6.100000e-05, double -0.000000e+00, double 1.000000e+300, double 2.049000e+03], align 16
@.str.5 = private unnamed_addr constant [20 x i8] c"%d%d%d%d %a %a %ld\0A\00", align 1
@.str.6 = private unnamed_addr constant [5 x i8] c"%02x\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca x86_fp80, align 16
  %2 = alloca x86_fp80, align 16
  %3 = alloca x86_fp80, align 16
  %4 = alloca { x86_fp80, x86_fp80 }, align 16
  %5 = alloca { x86_fp80, x86_fp80 }, align 16
  %6 = alloca { x86_fp80, x86_fp80 }, align 16
  %7 = alloca { x86_fp80, x86_fp80 }, align 16
  call void @half()
  call void @extended()
  call void @quad()
  call void @llvm.lifetime.start.p0(ptr %1) #8
  %8 = call x86_fp80 @strtold(ptr noundef @.str, ptr noundef null) #8
  store x86_fp80 %8, ptr %1, align 16
  call void @llvm.lifetime.start.p0(ptr %2) #8
  %9 = load x86_fp80, ptr %1, align 16
  %10 = call x86_fp80 (i32, ...) @sum(i32 noundef 2, i32 noundef 3, x86_fp80 noundef %9, i32 noundef -1, x86_fp80 noundef 0xK3FFD8000000000000000)
  %11 = load x86_fp80, ptr %1, align 16
  %12 = call x86_fp80 @sqrtl(x86_fp80 noundef %11) #8
  %13 = load x86_fp80, ptr %1, align 16
  %14 = fmul x86_fp80 %13, 0xK4005C800000000000000
  %15 = call x86_fp80 @llvm.floor.f80(x86_fp80 %14)
  %16 = load x86_fp80, ptr %1, align 16
  %17 = fneg x86_fp80 %16
  %18 = call x86_fp80 @llvm.fabs.f80(x86_fp80 %17)
  %19 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, x86_fp80 noundef %10, x86_fp80 noundef %12, x86_fp80 noundef %15, x86_fp80 noundef %18)
  %20 = load x86_fp80, ptr %1, align 16
  %21 = call x86_fp80 @fmodl(x86_fp80 noundef 0xK4002A000000000000000, x86_fp80 noundef %20) #8
  %22 = load x86_fp80, ptr %1, align 16
  %23 = call x86_fp80 @llvm.copysign.f80(x86_fp80 %22, x86_fp80 0xKBFFF8000000000000000)
  %24 = load x86_fp80, ptr %1, align 16
  %25 = call x86_fp80 @llvm.fma.f80(x86_fp80 %24, x86_fp80 0xK4000C000000000000000, x86_fp80 0xKBFFF8000000000000000)
  %26 = call i32 (ptr, ...) @printf(ptr noundef @.str.2, x86_fp80 noundef %21, x86_fp80 noundef %23, x86_fp80 noundef %25)
  call void @llvm.lifetime.start.p0(ptr %3) #8
  %27 = load x86_fp80, ptr %1, align 16
  %28 = fmul x86_fp80 %27, 0xK4002A000000000000000
  %29 = call { x86_fp80, x86_fp80 } @llvm.modf.f80(x86_fp80 %28)
  %30 = extractvalue { x86_fp80, x86_fp80 } %29, 0
  %31 = extractvalue { x86_fp80, x86_fp80 } %29, 1
  store x86_fp80 %31, ptr %2, align 16
  store x86_fp80 %30, ptr %3, align 16
  call void @llvm.lifetime.start.p0(ptr %4) #8
  %32 = load x86_fp80, ptr %1, align 16
  %33 = fadd x86_fp80 %32, 0xK00000000000000000000
  call void @llvm.lifetime.start.p0(ptr %5) #8
  %34 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %5, i32 0, i32 0
  %35 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %5, i32 0, i32 1
  store x86_fp80 %33, ptr %34, align 16
  store x86_fp80 0xK40008000000000000000, ptr %35, align 16
  %36 = call { x86_fp80, x86_fp80 } @turn(ptr noundef byval({ x86_fp80, x86_fp80 }) align 16 %5)
  %37 = extractvalue { x86_fp80, x86_fp80 } %36, 0
  %38 = extractvalue { x86_fp80, x86_fp80 } %36, 1
  call void @llvm.lifetime.end.p0(ptr %5) #8
  %39 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 0
  %40 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 1
  store x86_fp80 %37, ptr %39, align 16
  store x86_fp80 %38, ptr %40, align 16
  call void @llvm.lifetime.start.p0(ptr %6) #8
  %41 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 0
  %42 = load x86_fp80, ptr %41, align 16
  %43 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 1
  %44 = load x86_fp80, ptr %43, align 16
  call void @llvm.lifetime.start.p0(ptr %7) #8
  %45 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %7, i32 0, i32 0
  %46 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %7, i32 0, i32 1
  store x86_fp80 %42, ptr %45, align 16
  store x86_fp80 %44, ptr %46, align 16
  %47 = call { x86_fp80, x86_fp80 } @csqrtl(ptr noundef byval({ x86_fp80, x86_fp80 }) align 16 %7) #8
  %48 = extractvalue { x86_fp80, x86_fp80 } %47, 0
  %49 = extractvalue { x86_fp80, x86_fp80 } %47, 1
  call void @llvm.lifetime.end.p0(ptr %7) #8
  %50 = fneg x86_fp80 %49
  %51 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %6, i32 0, i32 0
  %52 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %6, i32 0, i32 1
  store x86_fp80 %48, ptr %51, align 16
  store x86_fp80 %50, ptr %52, align 16
  %53 = load x86_fp80, ptr %3, align 16
  %54 = load x86_fp80, ptr %2, align 16
  %55 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 0
  %56 = load x86_fp80, ptr %55, align 16
  %57 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 1
  %58 = load x86_fp80, ptr %57, align 16
  %59 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 0
  %60 = load x86_fp80, ptr %59, align 16
  %61 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %4, i32 0, i32 1
  %62 = load x86_fp80, ptr %61, align 16
  %63 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %6, i32 0, i32 0
  %64 = load x86_fp80, ptr %63, align 16
  %65 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %6, i32 0, i32 1
  %66 = load x86_fp80, ptr %65, align 16
  %67 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %6, i32 0, i32 0
  %68 = load x86_fp80, ptr %67, align 16
  %69 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %6, i32 0, i32 1
  %70 = load x86_fp80, ptr %69, align 16
  %71 = call i32 (ptr, ...) @printf(ptr noundef @.str.3, x86_fp80 noundef %53, x86_fp80 noundef %54, x86_fp80 noundef %56, x86_fp80 noundef %62, x86_fp80 noundef %64, x86_fp80 noundef %70)
  %72 = load x86_fp80, ptr %1, align 16
  %73 = fpext x86_fp80 %72 to fp128
  %74 = fptrunc fp128 %73 to x86_fp80
  %75 = load x86_fp80, ptr %1, align 16
  %76 = fmul x86_fp80 %75, 0xK403FD02AB486CEDC0000
  %77 = fptoui x86_fp80 %76 to i64
  %78 = call i32 (ptr, ...) @printf(ptr noundef @.str.4, x86_fp80 noundef %74, i64 noundef %77)
  call void @llvm.lifetime.end.p0(ptr %6) #8
  call void @llvm.lifetime.end.p0(ptr %4) #8
  call void @llvm.lifetime.end.p0(ptr %3) #8
  call void @llvm.lifetime.end.p0(ptr %2) #8
  call void @llvm.lifetime.end.p0(ptr %1) #8
  ret i32 0
}

define internal void @half() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  %3 = alloca half, align 2
  %4 = alloca half, align 2
  %5 = alloca [5 x half], align 2
  %6 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %1) #8
  store i32 0, ptr %1, align 4
  br label %7

7:                                                ; preds = %95, %0
  %8 = load i32, ptr %1, align 4
  %9 = icmp slt i32 %8, 9
  br i1 %9, label %11, label %10

10:                                               ; preds = %7
  store i32 2, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %1) #8
  br label %98

11:                                               ; preds = %7
  call void @llvm.lifetime.start.p0(ptr %3) #8
  %12 = load i32, ptr %1, align 4
  %13 = sext i32 %12 to i64
  %14 = getelementptr inbounds [9 x double], ptr @inputs, i64 0, i64 %13
  %15 = load volatile double, ptr %14, align 8
  %16 = fptrunc double %15 to half
  store half %16, ptr %3, align 2
  call void @llvm.lifetime.start.p0(ptr %4) #8
  %17 = load i32, ptr %1, align 4
  %18 = srem i32 %17, 2
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds [9 x double], ptr @inputs, i64 0, i64 %19
  %21 = load volatile double, ptr %20, align 8
  %22 = fptrunc double %21 to half
  store half %22, ptr %4, align 2
  call void @llvm.lifetime.start.p0(ptr %5) #8
  %23 = load half, ptr %3, align 2
  store half %23, ptr %5, align 2
  %24 = getelementptr inbounds half, ptr %5, i64 1
  %25 = load half, ptr %3, align 2
  %26 = fpext half %25 to float
  %27 = fneg float %26
  %28 = fptrunc float %27 to half
  store half %28, ptr %24, align 2
  %29 = getelementptr inbounds half, ptr %5, i64 2
  %30 = load half, ptr %3, align 2
  %31 = fpext half %30 to float
  %32 = load half, ptr %4, align 2
  %33 = fpext half %32 to float
  %34 = fadd float %31, %33
  %35 = fptrunc float %34 to half
  store half %35, ptr %29, align 2
  %36 = getelementptr inbounds half, ptr %5, i64 3
  %37 = load i32, ptr %1, align 4
  %38 = icmp eq i32 %37, 3
  br i1 %38, label %42, label %39

39:                                               ; preds = %11
  %40 = load i32, ptr %1, align 4
  %41 = icmp eq i32 %40, 7
  br i1 %41, label %42, label %44

42:                                               ; preds = %39, %11
  %43 = load half, ptr %4, align 2
  br label %49

44:                                               ; preds = %39
  %45 = load half, ptr %3, align 2
  %46 = load i32, ptr %1, align 4
  %47 = load half, ptr %4, align 2
  %48 = call half @half_mix(half noundef %45, i32 noundef %46, half noundef %47)
  br label %49

49:                                               ; preds = %44, %42
  %50 = phi half [ %43, %42 ], [ %48, %44 ]
  store half %50, ptr %36, align 2
  %51 = getelementptr inbounds half, ptr %5, i64 4
  %52 = load i32, ptr %1, align 4
  %53 = sext i32 %52 to i64
  %54 = mul nsw i64 %53, -1234567891234567
  %55 = sitofp i64 %54 to half
  store half %55, ptr %51, align 2
  call void @llvm.lifetime.start.p0(ptr %6) #8
  store i32 0, ptr %6, align 4
  br label %56

56:                                               ; preds = %64, %49
  %57 = load i32, ptr %6, align 4
  %58 = icmp slt i32 %57, 5
  br i1 %58, label %60, label %59

59:                                               ; preds = %56
  store i32 5, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %6) #8
  br label %67

60:                                               ; preds = %56
  %61 = load i32, ptr %6, align 4
  %62 = sext i32 %61 to i64
  %63 = getelementptr inbounds [5 x half], ptr %5, i64 0, i64 %62
  call void @bits(ptr noundef %63, i32 noundef 2)
  br label %64

64:                                               ; preds = %60
  %65 = load i32, ptr %6, align 4
  %66 = add nsw i32 %65, 1
  store i32 %66, ptr %6, align 4
  br label %56, !llvm.loop !4

67:                                               ; preds = %59
  %68 = load half, ptr %3, align 2
  %69 = load half, ptr %4, align 2
  %70 = fcmp olt half %68, %69
  %71 = zext i1 %70 to i32
  %72 = load half, ptr %3, align 2
  %73 = load half, ptr %4, align 2
  %74 = fcmp oeq half %72, %73
  %75 = zext i1 %74 to i32
  %76 = load half, ptr %3, align 2
  %77 = call i1 @llvm.is.fpclass.f16(half %76, i32 264)
  %78 = zext i1 %77 to i32
  %79 = load half, ptr %3, align 2
  %80 = call i1 @llvm.is.fpclass.f16(half %79, i32 516)
  %81 = zext i1 %80 to i32
  %82 = icmp ne i32 %81, 0
  %83 = zext i1 %82 to i32
  %84 = load half, ptr %3, align 2
  %85 = fpext half %84 to double
  %86 = load half, ptr %3, align 2
  %87 = fpext half %86 to float
  %88 = fpext float %87 to double
  %89 = load half, ptr %4, align 2
  %90 = fpext half %89 to float
  %91 = fmul float %90, 1.000000e+02
  %92 = fptrunc float %91 to half
  %93 = fptosi half %92 to i64
  %94 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %71, i32 noundef %75, i32 noundef %78, i32 noundef %83, double noundef %85, double noundef %88, i64 noundef %93)
  call void @llvm.lifetime.end.p0(ptr %5) #8
  call void @llvm.lifetime.end.p0(ptr %4) #8
  call void @llvm.lifetime.end.p0(ptr %3) #8
  br label %95

95:                                               ; preds = %67
  %96 = load i32, ptr %1, align 4
  %97 = add nsw i32 %96, 1
  store i32 %97, ptr %1, align 4
  br label %7, !llvm.loop !6

98:                                               ; preds = %10
  ret void
}

define internal void @extended() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  %3 = alloca x86_fp80, align 16
  %4 = alloca x86_fp80, align 16
  %5 = alloca [5 x x86_fp80], align 16
  %6 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %1) #8
  store i32 0, ptr %1, align 4
  br label %7

7:                                                ; preds = %88, %0
  %8 = load i32, ptr %1, align 4
  %9 = icmp slt i32 %8, 9
  br i1 %9, label %11, label %10

10:                                               ; preds = %7
  store i32 2, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %1) #8
  br label %91

11:                                               ; preds = %7
  call void @llvm.lifetime.start.p0(ptr %3) #8
  %12 = load i32, ptr %1, align 4
  %13 = sext i32 %12 to i64
  %14 = getelementptr inbounds [9 x double], ptr @inputs, i64 0, i64 %13
  %15 = load volatile double, ptr %14, align 8
  %16 = fpext double %15 to x86_fp80
  store x86_fp80 %16, ptr %3, align 16
  call void @llvm.lifetime.start.p0(ptr %4) #8
  %17 = load i32, ptr %1, align 4
  %18 = srem i32 %17, 2
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds [9 x double], ptr @inputs, i64 0, i64 %19
  %21 = load volatile double, ptr %20, align 8
  %22 = fpext double %21 to x86_fp80
  store x86_fp80 %22, ptr %4, align 16
  call void @llvm.lifetime.start.p0(ptr %5) #8
  %23 = load x86_fp80, ptr %3, align 16
  store x86_fp80 %23, ptr %5, align 16
  %24 = getelementptr inbounds x86_fp80, ptr %5, i64 1
  %25 = load x86_fp80, ptr %3, align 16
  %26 = fneg x86_fp80 %25
  store x86_fp80 %26, ptr %24, align 16
  %27 = getelementptr inbounds x86_fp80, ptr %5, i64 2
  %28 = load x86_fp80, ptr %3, align 16
  %29 = load x86_fp80, ptr %4, align 16
  %30 = fadd x86_fp80 %28, %29
  store x86_fp80 %30, ptr %27, align 16
  %31 = getelementptr inbounds x86_fp80, ptr %5, i64 3
  %32 = load i32, ptr %1, align 4
  %33 = icmp eq i32 %32, 3
  br i1 %33, label %37, label %34

34:                                               ; preds = %11
  %35 = load i32, ptr %1, align 4
  %36 = icmp eq i32 %35, 7
  br i1 %36, label %37, label %39

37:                                               ; preds = %34, %11
  %38 = load x86_fp80, ptr %4, align 16
  br label %44

39:                                               ; preds = %34
  %40 = load x86_fp80, ptr %3, align 16
  %41 = load i32, ptr %1, align 4
  %42 = load x86_fp80, ptr %4, align 16
  %43 = call x86_fp80 @extended_mix(x86_fp80 noundef %40, i32 noundef %41, x86_fp80 noundef %42)
  br label %44

44:                                               ; preds = %39, %37
  %45 = phi x86_fp80 [ %38, %37 ], [ %43, %39 ]
  store x86_fp80 %45, ptr %31, align 16
  %46 = getelementptr inbounds x86_fp80, ptr %5, i64 4
  %47 = load i32, ptr %1, align 4
  %48 = sext i32 %47 to i64
  %49 = mul nsw i64 %48, -1234567891234567
  %50 = sitofp i64 %49 to x86_fp80
  store x86_fp80 %50, ptr %46, align 16
  call void @llvm.lifetime.start.p0(ptr %6) #8
  store i32 0, ptr %6, align 4
  br label %51

51:                                               ; preds = %59, %44
  %52 = load i32, ptr %6, align 4
  %53 = icmp slt i32 %52, 5
  br i1 %53, label %55, label %54

54:                                               ; preds = %51
  store i32 5, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %6) #8
  br label %62

55:                                               ; preds = %51
  %56 = load i32, ptr %6, align 4
  %57 = sext i32 %56 to i64
  %58 = getelementptr inbounds [5 x x86_fp80], ptr %5, i64 0, i64 %57
  call void @bits(ptr noundef %58, i32 noundef 10)
  br label %59

59:                                               ; preds = %55
  %60 = load i32, ptr %6, align 4
  %61 = add nsw i32 %60, 1
  store i32 %61, ptr %6, align 4
  br label %51, !llvm.loop !7

62:                                               ; preds = %54
  %63 = load x86_fp80, ptr %3, align 16
  %64 = load x86_fp80, ptr %4, align 16
  %65 = fcmp olt x86_fp80 %63, %64
  %66 = zext i1 %65 to i32
  %67 = load x86_fp80, ptr %3, align 16
  %68 = load x86_fp80, ptr %4, align 16
  %69 = fcmp oeq x86_fp80 %67, %68
  %70 = zext i1 %69 to i32
  %71 = load x86_fp80, ptr %3, align 16
  %72 = call i1 @llvm.is.fpclass.f80(x86_fp80 %71, i32 264)
  %73 = zext i1 %72 to i32
  %74 = load x86_fp80, ptr %3, align 16
  %75 = call i1 @llvm.is.fpclass.f80(x86_fp80 %74, i32 516)
  %76 = zext i1 %75 to i32
  %77 = icmp ne i32 %76, 0
  %78 = zext i1 %77 to i32
  %79 = load x86_fp80, ptr %3, align 16
  %80 = fptrunc x86_fp80 %79 to double
  %81 = load x86_fp80, ptr %3, align 16
  %82 = fptrunc x86_fp80 %81 to float
  %83 = fpext float %82 to double
  %84 = load x86_fp80, ptr %4, align 16
  %85 = fmul x86_fp80 %84, 0xK4005C800000000000000
  %86 = fptosi x86_fp80 %85 to i64
  %87 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %66, i32 noundef %70, i32 noundef %73, i32 noundef %78, double noundef %80, double noundef %83, i64 noundef %86)
  call void @llvm.lifetime.end.p0(ptr %5) #8
  call void @llvm.lifetime.end.p0(ptr %4) #8
  call void @llvm.lifetime.end.p0(ptr %3) #8
  br label %88

88:                                               ; preds = %62
  %89 = load i32, ptr %1, align 4
  %90 = add nsw i32 %89, 1
  store i32 %90, ptr %1, align 4
  br label %7, !llvm.loop !8

91:                                               ; preds = %10
  ret void
}

define internal void @quad() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  %3 = alloca fp128, align 16
  %4 = alloca fp128, align 16
  %5 = alloca [5 x fp128], align 16
  %6 = alloca i32, align 4
  call void @llvm.lifetime.start.p0(ptr %1) #8
  store i32 0, ptr %1, align 4
  br label %7

7:                                                ; preds = %88, %0
  %8 = load i32, ptr %1, align 4
  %9 = icmp slt i32 %8, 9
  br i1 %9, label %11, label %10

10:                                               ; preds = %7
  store i32 2, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %1) #8
  br label %91

11:                                               ; preds = %7
  call void @llvm.lifetime.start.p0(ptr %3) #8
  %12 = load i32, ptr %1, align 4
  %13 = sext i32 %12 to i64
  %14 = getelementptr inbounds [9 x double], ptr @inputs, i64 0, i64 %13
  %15 = load volatile double, ptr %14, align 8
  %16 = fpext double %15 to fp128
  store fp128 %16, ptr %3, align 16
  call void @llvm.lifetime.start.p0(ptr %4) #8
  %17 = load i32, ptr %1, align 4
  %18 = srem i32 %17, 2
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds [9 x double], ptr @inputs, i64 0, i64 %19
  %21 = load volatile double, ptr %20, align 8
  %22 = fpext double %21 to fp128
  store fp128 %22, ptr %4, align 16
  call void @llvm.lifetime.start.p0(ptr %5) #8
  %23 = load fp128, ptr %3, align 16
  store fp128 %23, ptr %5, align 16
  %24 = getelementptr inbounds fp128, ptr %5, i64 1
  %25 = load fp128, ptr %3, align 16
  %26 = fneg fp128 %25
  store fp128 %26, ptr %24, align 16
  %27 = getelementptr inbounds fp128, ptr %5, i64 2
  %28 = load fp128, ptr %3, align 16
  %29 = load fp128, ptr %4, align 16
  %30 = fadd fp128 %28, %29
  store fp128 %30, ptr %27, align 16
  %31 = getelementptr inbounds fp128, ptr %5, i64 3
  %32 = load i32, ptr %1, align 4
  %33 = icmp eq i32 %32, 3
  br i1 %33, label %37, label %34

34:                                               ; preds = %11
  %35 = load i32, ptr %1, align 4
  %36 = icmp eq i32 %35, 7
  br i1 %36, label %37, label %39

37:                                               ; preds = %34, %11
  %38 = load fp128, ptr %4, align 16
  br label %44

39:                                               ; preds = %34
  %40 = load fp128, ptr %3, align 16
  %41 = load i32, ptr %1, align 4
  %42 = load fp128, ptr %4, align 16
  %43 = call fp128 @quad_mix(fp128 noundef %40, i32 noundef %41, fp128 noundef %42)
  br label %44

44:                                               ; preds = %39, %37
  %45 = phi fp128 [ %38, %37 ], [ %43, %39 ]
  store fp128 %45, ptr %31, align 16
  %46 = getelementptr inbounds fp128, ptr %5, i64 4
  %47 = load i32, ptr %1, align 4
  %48 = sext i32 %47 to i64
  %49 = mul nsw i64 %48, -1234567891234567
  %50 = sitofp i64 %49 to fp128
  store fp128 %50, ptr %46, align 16
  call void @llvm.lifetime.start.p0(ptr %6) #8
  store i32 0, ptr %6, align 4
  br label %51

51:                                               ; preds = %59, %44
  %52 = load i32, ptr %6, align 4
  %53 = icmp slt i32 %52, 5
  br i1 %53, label %55, label %54

54:                                               ; preds = %51
  store i32 5, ptr %2, align 4
  call void @llvm.lifetime.end.p0(ptr %6) #8
  br label %62

55:                                               ; preds = %51
  %56 = load i32, ptr %6, align 4
  %57 = sext i32 %56 to i64
  %58 = getelementptr inbounds [5 x fp128], ptr %5, i64 0, i64 %57
  call void @bits(ptr noundef %58, i32 noundef 16)
  br label %59

59:                                               ; preds = %55
  %60 = load i32, ptr %6, align 4
  %61 = add nsw i32 %60, 1
  store i32 %61, ptr %6, align 4
  br label %51, !llvm.loop !9

62:                                               ; preds = %54
  %63 = load fp128, ptr %3, align 16
  %64 = load fp128, ptr %4, align 16
  %65 = fcmp olt fp128 %63, %64
  %66 = zext i1 %65 to i32
  %67 = load fp128, ptr %3, align 16
  %68 = load fp128, ptr %4, align 16
  %69 = fcmp oeq fp128 %67, %68
  %70 = zext i1 %69 to i32
  %71 = load fp128, ptr %3, align 16
  %72 = call i1 @llvm.is.fpclass.f128(fp128 %71, i32 264)
  %73 = zext i1 %72 to i32
  %74 = load fp128, ptr %3, align 16
  %75 = call i1 @llvm.is.fpclass.f128(fp128 %74, i32 516)
  %76 = zext i1 %75 to i32
  %77 = icmp ne i32 %76, 0
  %78 = zext i1 %77 to i32
  %79 = load fp128, ptr %3, align 16
  %80 = fptrunc fp128 %79 to double
  %81 = load fp128, ptr %3, align 16
  %82 = fptrunc fp128 %81 to float
  %83 = fpext float %82 to double
  %84 = load fp128, ptr %4, align 16
  %85 = fmul fp128 %84, 0xL00000000000000004005900000000000
  %86 = fptosi fp128 %85 to i64
  %87 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %66, i32 noundef %70, i32 noundef %73, i32 noundef %78, double noundef %80, double noundef %83, i64 noundef %86)
  call void @llvm.lifetime.end.p0(ptr %5) #8
  call void @llvm.lifetime.end.p0(ptr %4) #8
  call void @llvm.lifetime.end.p0(ptr %3) #8
  br label %88

88:                                               ; preds = %62
  %89 = load i32, ptr %1, align 4
  %90 = add nsw i32 %89, 1
  store i32 %90, ptr %1, align 4
  br label %7, !llvm.loop !10

91:                                               ; preds = %10
  ret void
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare x86_fp80 @strtold(ptr noundef, ptr noundef) #2

declare i32 @printf(ptr noundef, ...) #3

define internal x86_fp80 @sum(i32 noundef %0, ...) #0 {
  %2 = alloca i32, align 4
  %3 = alloca [1 x %struct.__va_list_tag], align 16
  %4 = alloca x86_fp80, align 16
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #8
  %5 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_start.p0(ptr %5)
  call void @llvm.lifetime.start.p0(ptr %4) #8
  store x86_fp80 0xK00000000000000000000, ptr %4, align 16
  br label %6

6:                                                ; preds = %24, %1
  %7 = load i32, ptr %2, align 4
  %8 = add nsw i32 %7, -1
  store i32 %8, ptr %2, align 4
  %9 = icmp ne i32 %7, 0
  br i1 %9, label %10, label %37

10:                                               ; preds = %6
  %11 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %12 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %11, i32 0, i32 0
  %13 = load i32, ptr %12, align 16
  %14 = icmp ule i32 %13, 40
  br i1 %14, label %15, label %20

15:                                               ; preds = %10
  %16 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %11, i32 0, i32 3
  %17 = load ptr, ptr %16, align 16
  %18 = getelementptr i8, ptr %17, i32 %13
  %19 = add i32 %13, 8
  store i32 %19, ptr %12, align 16
  br label %24

20:                                               ; preds = %10
  %21 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %11, i32 0, i32 2
  %22 = load ptr, ptr %21, align 8
  %23 = getelementptr i8, ptr %22, i32 8
  store ptr %23, ptr %21, align 8
  br label %24

24:                                               ; preds = %20, %15
  %25 = phi ptr [ %18, %15 ], [ %22, %20 ]
  %26 = load i32, ptr %25, align 4
  %27 = sitofp i32 %26 to x86_fp80
  %28 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %29 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %28, i32 0, i32 2
  %30 = load ptr, ptr %29, align 8
  %31 = getelementptr inbounds i8, ptr %30, i32 15
  %32 = call ptr @llvm.ptrmask.p0.i64(ptr %31, i64 -16)
  %33 = getelementptr i8, ptr %32, i32 16
  store ptr %33, ptr %29, align 8
  %34 = load x86_fp80, ptr %32, align 16
  %35 = load x86_fp80, ptr %4, align 16
  %36 = call x86_fp80 @llvm.fmuladd.f80(x86_fp80 %27, x86_fp80 %34, x86_fp80 %35)
  store x86_fp80 %36, ptr %4, align 16
  br label %6, !llvm.loop !11

37:                                               ; preds = %6
  %38 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %38)
  %39 = load x86_fp80, ptr %4, align 16
  call void @llvm.lifetime.end.p0(ptr %4) #8
  call void @llvm.lifetime.end.p0(ptr %3) #8
  ret x86_fp80 %39
}

declare x86_fp80 @sqrtl(x86_fp80 noundef) #2

declare x86_fp80 @llvm.floor.f80(x86_fp80) #4

declare x86_fp80 @llvm.fabs.f80(x86_fp80) #4

declare x86_fp80 @fmodl(x86_fp80 noundef, x86_fp80 noundef) #2

declare x86_fp80 @llvm.copysign.f80(x86_fp80, x86_fp80) #4

declare x86_fp80 @llvm.fma.f80(x86_fp80, x86_fp80, x86_fp80) #4

declare { x86_fp80, x86_fp80 } @llvm.modf.f80(x86_fp80) #5

define internal { x86_fp80, x86_fp80 } @turn(ptr noundef byval({ x86_fp80, x86_fp80 }) align 16 %0) #6 {
  %2 = alloca { x86_fp80, x86_fp80 }, align 16
  %3 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %0, i32 0, i32 0
  %4 = load x86_fp80, ptr %3, align 16
  %5 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %0, i32 0, i32 1
  %6 = load x86_fp80, ptr %5, align 16
  %7 = fmul x86_fp80 %4, 0xK00000000000000000000
  %8 = fmul x86_fp80 %6, 0xK3FFF8000000000000000
  %9 = fmul x86_fp80 %4, 0xK3FFF8000000000000000
  %10 = fmul x86_fp80 %6, 0xK00000000000000000000
  %11 = fsub x86_fp80 %7, %8
  %12 = fadd x86_fp80 %9, %10
  %13 = fcmp uno x86_fp80 %11, %11
  br i1 %13, label %14, label %20, !prof !12

14:                                               ; preds = %1
  %15 = fcmp uno x86_fp80 %12, %12
  br i1 %15, label %16, label %20, !prof !12

16:                                               ; preds = %14
  %17 = call { x86_fp80, x86_fp80 } @__mulxc3(x86_fp80 noundef %4, x86_fp80 noundef %6, x86_fp80 noundef 0xK00000000000000000000, x86_fp80 noundef 0xK3FFF8000000000000000) #8
  %18 = extractvalue { x86_fp80, x86_fp80 } %17, 0
  %19 = extractvalue { x86_fp80, x86_fp80 } %17, 1
  br label %20

20:                                               ; preds = %16, %14, %1
  %21 = phi x86_fp80 [ %11, %1 ], [ %11, %14 ], [ %18, %16 ]
  %22 = phi x86_fp80 [ %12, %1 ], [ %12, %14 ], [ %19, %16 ]
  %23 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %0, i32 0, i32 0
  %24 = load x86_fp80, ptr %23, align 16
  %25 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %0, i32 0, i32 1
  %26 = load x86_fp80, ptr %25, align 16
  %27 = fadd x86_fp80 %24, 0xK3FFF8000000000000000
  %28 = call { x86_fp80, x86_fp80 } @__divxc3(x86_fp80 noundef %21, x86_fp80 noundef %22, x86_fp80 noundef %27, x86_fp80 noundef %26) #8
  %29 = extractvalue { x86_fp80, x86_fp80 } %28, 0
  %30 = extractvalue { x86_fp80, x86_fp80 } %28, 1
  %31 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %2, i32 0, i32 0
  %32 = getelementptr inbounds nuw { x86_fp80, x86_fp80 }, ptr %2, i32 0, i32 1
  store x86_fp80 %29, ptr %31, align 16
  store x86_fp80 %30, ptr %32, align 16
  %33 = load { x86_fp80, x86_fp80 }, ptr %2, align 16
  ret { x86_fp80, x86_fp80 } %33
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare { x86_fp80, x86_fp80 } @csqrtl(ptr noundef byval({ x86_fp80, x86_fp80 }) align 16) #2

define internal half @half_mix(half noundef %0, i32 noundef %1, half noundef %2) #6 {
  %4 = alloca half, align 2
  %5 = alloca i32, align 4
  %6 = alloca half, align 2
  store half %0, ptr %4, align 2
  store i32 %1, ptr %5, align 4
  store half %2, ptr %6, align 2
  %7 = load half, ptr %4, align 2
  %8 = fpext half %7 to float
  %9 = load half, ptr %6, align 2
  %10 = fpext half %9 to float
  %11 = load i32, ptr %5, align 4
  %12 = sitofp i32 %11 to half
  %13 = fpext half %12 to float
  %14 = fneg float %13
  %15 = call float @llvm.fmuladd.f32(float %8, float %10, float %14)
  %16 = load half, ptr %6, align 2
  %17 = fpext half %16 to float
  %18 = fdiv float %15, %17
  %19 = load half, ptr %4, align 2
  %20 = fpext half %19 to float
  %21 = fadd float %18, %20
  %22 = fptrunc float %21 to half
  ret half %22
}

define internal void @bits(ptr noundef %0, i32 noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store i32 %1, ptr %4, align 4
  call void @llvm.lifetime.start.p0(ptr %5) #8
  %6 = load ptr, ptr %3, align 8
  %7 = load i32, ptr %4, align 4
  %8 = sext i32 %7 to i64
  %9 = getelementptr inbounds i8, ptr %6, i64 %8
  store ptr %9, ptr %5, align 8
  br label %10

10:                                               ; preds = %16, %2
  %11 = load ptr, ptr %5, align 8
  %12 = getelementptr inbounds i8, ptr %11, i32 -1
  store ptr %12, ptr %5, align 8
  %13 = load ptr, ptr %3, align 8
  %14 = icmp ne ptr %11, %13
  br i1 %14, label %16, label %15

15:                                               ; preds = %10
  call void @llvm.lifetime.end.p0(ptr %5) #8
  br label %21

16:                                               ; preds = %10
  %17 = load ptr, ptr %5, align 8
  %18 = load i8, ptr %17, align 1
  %19 = zext i8 %18 to i32
  %20 = call i32 (ptr, ...) @printf(ptr noundef @.str.6, i32 noundef %19)
  br label %10, !llvm.loop !13

21:                                               ; preds = %15
  %22 = call i32 @putchar(i32 noundef 32)
  ret void
}

declare i1 @llvm.is.fpclass.f16(half, i32 immarg) #4

declare float @llvm.fmuladd.f32(float, float, float) #4

declare i32 @putchar(i32 noundef) #3

define internal x86_fp80 @extended_mix(x86_fp80 noundef %0, i32 noundef %1, x86_fp80 noundef %2) #6 {
  %4 = alloca x86_fp80, align 16
  %5 = alloca i32, align 4
  %6 = alloca x86_fp80, align 16
  store x86_fp80 %0, ptr %4, align 16
  store i32 %1, ptr %5, align 4
  store x86_fp80 %2, ptr %6, align 16
  %7 = load x86_fp80, ptr %4, align 16
  %8 = load x86_fp80, ptr %6, align 16
  %9 = load i32, ptr %5, align 4
  %10 = sitofp i32 %9 to x86_fp80
  %11 = fneg x86_fp80 %10
  %12 = call x86_fp80 @llvm.fmuladd.f80(x86_fp80 %7, x86_fp80 %8, x86_fp80 %11)
  %13 = load x86_fp80, ptr %6, align 16
  %14 = fdiv x86_fp80 %12, %13
  %15 = load x86_fp80, ptr %4, align 16
  %16 = fadd x86_fp80 %14, %15
  ret x86_fp80 %16
}

declare i1 @llvm.is.fpclass.f80(x86_fp80, i32 immarg) #4

declare x86_fp80 @llvm.fmuladd.f80(x86_fp80, x86_fp80, x86_fp80) #4

define internal fp128 @quad_mix(fp128 noundef %0, i32 noundef %1, fp128 noundef %2) #6 {
  %4 = alloca fp128, align 16
  %5 = alloca i32, align 4
  %6 = alloca fp128, align 16
  store fp128 %0, ptr %4, align 16
  store i32 %1, ptr %5, align 4
  store fp128 %2, ptr %6, align 16
  %7 = load fp128, ptr %4, align 16
  %8 = load fp128, ptr %6, align 16
  %9 = load i32, ptr %5, align 4
  %10 = sitofp i32 %9 to fp128
  %11 = fneg fp128 %10
  %12 = call fp128 @llvm.fmuladd.f128(fp128 %7, fp128 %8, fp128 %11)
  %13 = load fp128, ptr %6, align 16
  %14 = fdiv fp128 %12, %13
  %15 = load fp128, ptr %4, align 16
  %16 = fadd fp128 %14, %15
  ret fp128 %16
}

declare i1 @llvm.is.fpclass.f128(fp128, i32 immarg) #4

declare fp128 @llvm.fmuladd.f128(fp128, fp128, fp128) #4

declare void @llvm.va_start.p0(ptr) #7

declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #4

declare void @llvm.va_end.p0(ptr) #7

declare { x86_fp80, x86_fp80 } @__mulxc3(x86_fp80, x86_fp80, x86_fp80, x86_fp80)

declare { x86_fp80, x86_fp80 } @__divxc3(x86_fp80, x86_fp80, x86_fp80, x86_fp80)

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #6 = { noinline nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { nocallback nofree nosync nounwind willreturn }
attributes #8 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = distinct !{!6, !5}
!7 = distinct !{!7, !5}
!8 = distinct !{!8, !5}
!9 = distinct !{!9, !5}
!10 = distinct !{!10, !5}
!11 = distinct !{!11, !5}
!12 = !{!"branch_weights", i32 1, i32 1048575}
!13 = distinct !{!13, !5}
