source_filename = "passing.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Odd = type { [19 x i8] }
%struct.Point = type { float, float, float }
%struct.Mixed = type { i64, double }
%struct.Aligned = type { [5 x i64], [24 x i8] }
%struct.__va_list_tag = type { i32, i32, ptr, ptr }

@__const.main.odd = private unnamed_addr constant %struct.Odd { [19 x i8] c"0123456789abcdefgh\00" }, align 1
@.str = private unnamed_addr constant [20 x i8] c"%g %g %g, %ld %.2f\0A\00", align 1
@.str.1 = private unnamed_addr constant [11 x i8] c"%s %s %ld\0A\00", align 1
@constinit = private constant [5 x i64] [i64 1, i64 2, i64 3, i64 4, i64 5], align 8
@.str.2 = private unnamed_addr constant [22 x i8] c"%d %d %d %d, %lx %lx\0A\00", align 1
@.str.3 = private unnamed_addr constant [4 x i8] c"%f\0A\00", align 1
@.str.4 = private unnamed_addr constant [18 x i8] c"iidmiiddiddddddmi\00", align 1

define dso_local i32 @main() #0 {
  %1 = alloca %struct.Point, align 4
  %2 = alloca %struct.Point, align 4
  %3 = alloca { <2 x float>, float }, align 4
  %4 = alloca { <2 x float>, float }, align 8
  %5 = alloca %struct.Mixed, align 8
  %6 = alloca %struct.Mixed, align 8
  %7 = alloca %struct.Odd, align 8
  %8 = alloca <4 x i32>, align 16
  %9 = alloca <4 x i32>, align 16
  %10 = alloca <4 x i32>, align 16
  %11 = alloca i128, align 16
  %12 = alloca ptr, align 8
  %13 = alloca %struct.Odd, align 1
  %14 = alloca %struct.Aligned, align 32
  %15 = getelementptr inbounds nuw %struct.Point, ptr %2, i32 0, i32 0
  store float 1.000000e+00, ptr %15, align 4
  %16 = getelementptr inbounds nuw %struct.Point, ptr %2, i32 0, i32 1
  store float 2.000000e+00, ptr %16, align 4
  %17 = getelementptr inbounds nuw %struct.Point, ptr %2, i32 0, i32 2
  store float 3.000000e+00, ptr %17, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %3, ptr align 4 %2, i64 12, i1 false)
  %18 = getelementptr inbounds nuw { <2 x float>, float }, ptr %3, i32 0, i32 0
  %19 = load <2 x float>, ptr %18, align 4
  %20 = getelementptr inbounds nuw { <2 x float>, float }, ptr %3, i32 0, i32 1
  %21 = load float, ptr %20, align 4
  %22 = call { <2 x float>, float } @scaled(<2 x float> %19, float %21, float noundef 1.500000e+00)
  store { <2 x float>, float } %22, ptr %4, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %1, ptr align 8 %4, i64 12, i1 false)
  %23 = getelementptr inbounds nuw %struct.Mixed, ptr %6, i32 0, i32 0
  store i64 7, ptr %23, align 8
  %24 = getelementptr inbounds nuw %struct.Mixed, ptr %6, i32 0, i32 1
  store double 9.500000e+00, ptr %24, align 8
  %25 = getelementptr inbounds nuw { i64, double }, ptr %6, i32 0, i32 0
  %26 = load i64, ptr %25, align 8
  %27 = getelementptr inbounds nuw { i64, double }, ptr %6, i32 0, i32 1
  %28 = load double, ptr %27, align 8
  %29 = call { i64, double } @swapped(i64 %26, double %28)
  %30 = getelementptr inbounds nuw { i64, double }, ptr %5, i32 0, i32 0
  %31 = extractvalue { i64, double } %29, 0
  store i64 %31, ptr %30, align 8
  %32 = getelementptr inbounds nuw { i64, double }, ptr %5, i32 0, i32 1
  %33 = extractvalue { i64, double } %29, 1
  store double %33, ptr %32, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %7, ptr align 1 @__const.main.odd, i64 19, i1 false)
  store <4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr %9, align 16
  %34 = load <4 x i32>, ptr %9, align 16
  store <4 x i32> <i32 5, i32 6, i32 7, i32 9>, ptr %10, align 16
  %35 = load <4 x i32>, ptr %10, align 16
  %36 = call <4 x i32> @mixed(<4 x i32> noundef %34, <4 x i32> noundef %35)
  store <4 x i32> %36, ptr %8, align 16
  %37 = call i128 @late(i32 noundef 3, i32 noundef 1, i32 noundef 2, i32 noundef 3, i32 noundef 4, i128 noundef 5902958103587056517120, i16 noundef signext -20)
  store i128 %37, ptr %11, align 16
  store ptr @printf, ptr %12, align 8
  %38 = load ptr, ptr %12, align 8
  %39 = getelementptr inbounds nuw %struct.Point, ptr %1, i32 0, i32 0
  %40 = load float, ptr %39, align 4
  %41 = fpext float %40 to double
  %42 = getelementptr inbounds nuw %struct.Point, ptr %1, i32 0, i32 1
  %43 = load float, ptr %42, align 4
  %44 = fpext float %43 to double
  %45 = getelementptr inbounds nuw %struct.Point, ptr %1, i32 0, i32 2
  %46 = load float, ptr %45, align 4
  %47 = fpext float %46 to double
  %48 = getelementptr inbounds nuw %struct.Mixed, ptr %5, i32 0, i32 0
  %49 = load i64, ptr %48, align 8
  %50 = getelementptr inbounds nuw %struct.Mixed, ptr %5, i32 0, i32 1
  %51 = load double, ptr %50, align 8
  %52 = call i32 (ptr, ...) %38(ptr noundef @.str, double noundef %41, double noundef %44, double noundef %47, i64 noundef %49, double noundef %51)
  call void @marked(ptr dead_on_unwind writable sret(%struct.Odd) align 1 %13, i32 noundef 17, ptr noundef byval(%struct.Odd) align 8 %7)
  %53 = getelementptr inbounds nuw %struct.Odd, ptr %13, i32 0, i32 0
  %54 = getelementptr inbounds [19 x i8], ptr %53, i64 0, i64 0
  %55 = getelementptr inbounds nuw %struct.Odd, ptr %7, i32 0, i32 0
  %56 = getelementptr inbounds [19 x i8], ptr %55, i64 0, i64 0
  %57 = getelementptr inbounds nuw %struct.Aligned, ptr %14, i32 0, i32 0
  call void @llvm.memcpy.p0.p0.i64(ptr align 32 %57, ptr align 8 @constinit, i64 40, i1 false)
  %58 = getelementptr i8, ptr %14, i64 40
  call void @llvm.memset.p0.i64(ptr align 8 %58, i8 0, i64 24, i1 false)
  %59 = call i64 @checked(i8 noundef signext 2, ptr noundef byval(%struct.Aligned) align 32 %14)
  %60 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, ptr noundef %54, ptr noundef %56, i64 noundef %59)
  %61 = load <4 x i32>, ptr %8, align 16
  %62 = extractelement <4 x i32> %61, i32 0
  %63 = load <4 x i32>, ptr %8, align 16
  %64 = extractelement <4 x i32> %63, i32 1
  %65 = load <4 x i32>, ptr %8, align 16
  %66 = extractelement <4 x i32> %65, i32 2
  %67 = load <4 x i32>, ptr %8, align 16
  %68 = extractelement <4 x i32> %67, i32 3
  %69 = load i128, ptr %11, align 16
  %70 = ashr i128 %69, 64
  %71 = trunc i128 %70 to i64
  %72 = load i128, ptr %11, align 16
  %73 = trunc i128 %72 to i64
  %74 = call i32 (ptr, ...) @printf(ptr noundef @.str.2, i32 noundef %62, i32 noundef %64, i32 noundef %66, i32 noundef %68, i64 noundef %71, i64 noundef %73)
  %75 = getelementptr inbounds nuw { i64, double }, ptr %5, i32 0, i32 0
  %76 = load i64, ptr %75, align 8
  %77 = getelementptr inbounds nuw { i64, double }, ptr %5, i32 0, i32 1
  %78 = load double, ptr %77, align 8
  %79 = call double (ptr, ...) @summed(ptr noundef @.str.4, i32 noundef 1, i32 noundef 2, double noundef 5.000000e-01, i64 %76, double %78, i32 noundef 3, i32 noundef 4, double noundef 1.500000e+00, double noundef 2.500000e+00, i32 noundef 5, double noundef 1.000000e+00, double noundef 2.000000e+00, double noundef 3.000000e+00, double noundef 4.000000e+00, double noundef 5.000000e+00, double noundef 6.000000e+00, ptr noundef byval(%struct.Mixed) align 8 %5, i32 noundef 6)
  %80 = call i32 (ptr, ...) @printf(ptr noundef @.str.3, double noundef %79)
  ret i32 0
}

define internal { <2 x float>, float } @scaled(<2 x float> %0, float %1, float noundef %2) #1 {
  %4 = alloca %struct.Point, align 4
  %5 = alloca %struct.Point, align 4
  %6 = alloca { <2 x float>, float }, align 4
  %7 = alloca float, align 4
  %8 = alloca { <2 x float>, float }, align 8
  %9 = getelementptr inbounds nuw { <2 x float>, float }, ptr %6, i32 0, i32 0
  store <2 x float> %0, ptr %9, align 4
  %10 = getelementptr inbounds nuw { <2 x float>, float }, ptr %6, i32 0, i32 1
  store float %1, ptr %10, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %5, ptr align 4 %6, i64 12, i1 false)
  store float %2, ptr %7, align 4
  %11 = getelementptr inbounds nuw %struct.Point, ptr %4, i32 0, i32 0
  %12 = getelementptr inbounds nuw %struct.Point, ptr %5, i32 0, i32 0
  %13 = load float, ptr %12, align 4
  %14 = load float, ptr %7, align 4
  %15 = fmul float %13, %14
  store float %15, ptr %11, align 4
  %16 = getelementptr inbounds nuw %struct.Point, ptr %4, i32 0, i32 1
  %17 = getelementptr inbounds nuw %struct.Point, ptr %5, i32 0, i32 1
  %18 = load float, ptr %17, align 4
  %19 = load float, ptr %7, align 4
  %20 = fmul float %18, %19
  store float %20, ptr %16, align 4
  %21 = getelementptr inbounds nuw %struct.Point, ptr %4, i32 0, i32 2
  %22 = getelementptr inbounds nuw %struct.Point, ptr %5, i32 0, i32 2
  %23 = load float, ptr %22, align 4
  %24 = load float, ptr %7, align 4
  %25 = fmul float %23, %24
  store float %25, ptr %21, align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %8, ptr align 4 %4, i64 12, i1 false)
  %26 = load { <2 x float>, float }, ptr %8, align 8
  ret { <2 x float>, float } %26
}

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

define internal { i64, double } @swapped(i64 %0, double %1) #3 {
  %3 = alloca %struct.Mixed, align 8
  %4 = alloca %struct.Mixed, align 8
  %5 = getelementptr inbounds nuw { i64, double }, ptr %4, i32 0, i32 0
  store i64 %0, ptr %5, align 8
  %6 = getelementptr inbounds nuw { i64, double }, ptr %4, i32 0, i32 1
  store double %1, ptr %6, align 8
  %7 = getelementptr inbounds nuw %struct.Mixed, ptr %3, i32 0, i32 0
  %8 = getelementptr inbounds nuw %struct.Mixed, ptr %4, i32 0, i32 1
  %9 = load double, ptr %8, align 8
  %10 = fptosi double %9 to i64
  store i64 %10, ptr %7, align 8
  %11 = getelementptr inbounds nuw %struct.Mixed, ptr %3, i32 0, i32 1
  %12 = getelementptr inbounds nuw %struct.Mixed, ptr %4, i32 0, i32 0
  %13 = load i64, ptr %12, align 8
  %14 = sitofp i64 %13 to double
  store double %14, ptr %11, align 8
  %15 = load { i64, double }, ptr %3, align 8
  ret { i64, double } %15
}

define internal <4 x i32> @mixed(<4 x i32> noundef %0, <4 x i32> noundef %1) #0 {
  %3 = alloca <4 x i32>, align 16
  %4 = alloca <4 x i32>, align 16
  store <4 x i32> %0, ptr %3, align 16
  store <4 x i32> %1, ptr %4, align 16
  %5 = load <4 x i32>, ptr %3, align 16
  %6 = load <4 x i32>, ptr %4, align 16
  %7 = mul <4 x i32> %5, %6
  %8 = load <4 x i32>, ptr %3, align 16
  %9 = load <4 x i32>, ptr %4, align 16
  %10 = sub <4 x i32> %8, %9
  %11 = shufflevector <4 x i32> %7, <4 x i32> %10, <4 x i32> <i32 7, i32 0, i32 5, i32 2>
  ret <4 x i32> %11
}

define internal i128 @late(i32 noundef %0, i32 noundef %1, i32 noundef %2, i32 noundef %3, i32 noundef %4, i128 noundef %5, i16 noundef signext %6) #3 {
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  %10 = alloca i32, align 4
  %11 = alloca i32, align 4
  %12 = alloca i32, align 4
  %13 = alloca i128, align 16
  %14 = alloca i16, align 2
  store i32 %0, ptr %8, align 4
  store i32 %1, ptr %9, align 4
  store i32 %2, ptr %10, align 4
  store i32 %3, ptr %11, align 4
  store i32 %4, ptr %12, align 4
  store i128 %5, ptr %13, align 16
  store i16 %6, ptr %14, align 2
  %15 = load i128, ptr %13, align 16
  %16 = load i32, ptr %8, align 4
  %17 = sext i32 %16 to i128
  %18 = mul nsw i128 %15, %17
  %19 = load i32, ptr %9, align 4
  %20 = sext i32 %19 to i128
  %21 = add nsw i128 %18, %20
  %22 = load i32, ptr %10, align 4
  %23 = sext i32 %22 to i128
  %24 = add nsw i128 %21, %23
  %25 = load i32, ptr %11, align 4
  %26 = sext i32 %25 to i128
  %27 = add nsw i128 %24, %26
  %28 = load i32, ptr %12, align 4
  %29 = sext i32 %28 to i128
  %30 = add nsw i128 %27, %29
  %31 = load i16, ptr %14, align 2
  %32 = sext i16 %31 to i128
  %33 = add nsw i128 %30, %32
  ret i128 %33
}

declare i32 @printf(ptr noundef, ...) #4

define internal void @marked(ptr dead_on_unwind noalias writable sret(%struct.Odd) align 1 %0, i32 noundef %1, ptr noundef byval(%struct.Odd) align 8 %2) #3 {
  %4 = alloca i32, align 4
  store i32 %1, ptr %4, align 4
  %5 = getelementptr inbounds nuw %struct.Odd, ptr %2, i32 0, i32 0
  %6 = load i32, ptr %4, align 4
  %7 = sext i32 %6 to i64
  %8 = getelementptr inbounds [19 x i8], ptr %5, i64 0, i64 %7
  store i8 33, ptr %8, align 1
  call void @llvm.memcpy.p0.p0.i64(ptr align 1 %0, ptr align 8 %2, i64 19, i1 false)
  ret void
}

define internal i64 @checked(i8 noundef signext %0, ptr noundef byval(%struct.Aligned) align 32 %1) #3 {
  %3 = alloca i8, align 1
  store i8 %0, ptr %3, align 1
  %4 = ptrtoint ptr %1 to i64
  %5 = srem i64 %4, 32
  %6 = getelementptr inbounds nuw %struct.Aligned, ptr %1, i32 0, i32 0
  %7 = getelementptr inbounds [5 x i64], ptr %6, i64 0, i64 4
  %8 = load i64, ptr %7, align 32
  %9 = add nsw i64 %5, %8
  %10 = load i8, ptr %3, align 1
  %11 = sext i8 %10 to i64
  %12 = add nsw i64 %9, %11
  ret i64 %12
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #5

define internal double @summed(ptr noundef %0, ...) #3 {
  %2 = alloca ptr, align 8
  %3 = alloca [1 x %struct.__va_list_tag], align 16
  %4 = alloca [1 x %struct.__va_list_tag], align 16
  %5 = alloca double, align 8
  %6 = alloca %struct.Mixed, align 8
  %7 = alloca %struct.Mixed, align 8
  store ptr %0, ptr %2, align 8
  %8 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_start.p0(ptr %8)
  %9 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  %10 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_copy.p0(ptr %9, ptr %10)
  %11 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  %12 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %11, i32 0, i32 0
  %13 = load i32, ptr %12, align 16
  %14 = icmp ule i32 %13, 40
  br i1 %14, label %15, label %20

15:
  %16 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %11, i32 0, i32 3
  %17 = load ptr, ptr %16, align 16
  %18 = getelementptr i8, ptr %17, i32 %13
  %19 = add i32 %13, 8
  store i32 %19, ptr %12, align 16
  br label %24

20:
  %21 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %11, i32 0, i32 2
  %22 = load ptr, ptr %21, align 8
  %23 = getelementptr i8, ptr %22, i32 8
  store ptr %23, ptr %21, align 8
  br label %24

24:
  %25 = phi ptr [ %18, %15 ], [ %22, %20 ]
  %26 = load i32, ptr %25, align 4
  %27 = sitofp i32 %26 to double
  store double %27, ptr %5, align 8
  br label %28

28:
  %29 = load ptr, ptr %2, align 8
  %30 = load i8, ptr %29, align 1
  %31 = icmp ne i8 %30, 0
  br i1 %31, label %32, label %114

32:
  %33 = load double, ptr %5, align 8
  %34 = load ptr, ptr %2, align 8
  %35 = load i8, ptr %34, align 1
  %36 = sext i8 %35 to i32
  %37 = icmp eq i32 %36, 105
  br i1 %37, label %38, label %56

38:
  %39 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %40 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %39, i32 0, i32 0
  %41 = load i32, ptr %40, align 16
  %42 = icmp ule i32 %41, 40
  br i1 %42, label %43, label %48

43:
  %44 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %39, i32 0, i32 3
  %45 = load ptr, ptr %44, align 16
  %46 = getelementptr i8, ptr %45, i32 %41
  %47 = add i32 %41, 8
  store i32 %47, ptr %40, align 16
  br label %52

48:
  %49 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %39, i32 0, i32 2
  %50 = load ptr, ptr %49, align 8
  %51 = getelementptr i8, ptr %50, i32 8
  store ptr %51, ptr %49, align 8
  br label %52

52:
  %53 = phi ptr [ %46, %43 ], [ %50, %48 ]
  %54 = load i32, ptr %53, align 4
  %55 = sitofp i32 %54 to double
  br label %108

56:
  %57 = load ptr, ptr %2, align 8
  %58 = load i8, ptr %57, align 1
  %59 = sext i8 %58 to i32
  %60 = icmp eq i32 %59, 100
  br i1 %60, label %61, label %78

61:
  %62 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %63 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %62, i32 0, i32 1
  %64 = load i32, ptr %63, align 4
  %65 = icmp ule i32 %64, 160
  br i1 %65, label %66, label %71

66:
  %67 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %62, i32 0, i32 3
  %68 = load ptr, ptr %67, align 16
  %69 = getelementptr i8, ptr %68, i32 %64
  %70 = add i32 %64, 16
  store i32 %70, ptr %63, align 4
  br label %75

71:
  %72 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %62, i32 0, i32 2
  %73 = load ptr, ptr %72, align 8
  %74 = getelementptr i8, ptr %73, i32 8
  store ptr %74, ptr %72, align 8
  br label %75

75:
  %76 = phi ptr [ %69, %66 ], [ %73, %71 ]
  %77 = load double, ptr %76, align 8
  br label %106

78:
  %79 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  %80 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %79, i32 0, i32 0
  %81 = load i32, ptr %80, align 16
  %82 = icmp ule i32 %81, 40
  %83 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %79, i32 0, i32 1
  %84 = load i32, ptr %83, align 4
  %85 = icmp ule i32 %84, 160
  %86 = and i1 %82, %85
  br i1 %86, label %87, label %98

87:
  %88 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %79, i32 0, i32 3
  %89 = load ptr, ptr %88, align 16
  %90 = getelementptr i8, ptr %89, i32 %81
  %91 = getelementptr i8, ptr %89, i32 %84
  %92 = load i64, ptr %90, align 8
  %93 = getelementptr inbounds nuw { i64, double }, ptr %7, i32 0, i32 0
  store i64 %92, ptr %93, align 8
  %94 = load double, ptr %91, align 8
  %95 = getelementptr inbounds nuw { i64, double }, ptr %7, i32 0, i32 1
  store double %94, ptr %95, align 8
  %96 = add i32 %81, 8
  store i32 %96, ptr %80, align 16
  %97 = add i32 %84, 16
  store i32 %97, ptr %83, align 4
  br label %102

98:
  %99 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %79, i32 0, i32 2
  %100 = load ptr, ptr %99, align 8
  %101 = getelementptr i8, ptr %100, i32 16
  store ptr %101, ptr %99, align 8
  br label %102

102:
  %103 = phi ptr [ %7, %87 ], [ %100, %98 ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 8 %103, i64 16, i1 false)
  %104 = getelementptr inbounds nuw %struct.Mixed, ptr %6, i32 0, i32 1
  %105 = load double, ptr %104, align 8
  br label %106

106:
  %107 = phi double [ %77, %75 ], [ %105, %102 ]
  br label %108

108:
  %109 = phi double [ %55, %52 ], [ %107, %106 ]
  %110 = call double @llvm.fmuladd.f64(double %33, double 2.000000e+00, double %109)
  store double %110, ptr %5, align 8
  br label %111

111:
  %112 = load ptr, ptr %2, align 8
  %113 = getelementptr inbounds nuw i8, ptr %112, i32 1
  store ptr %113, ptr %2, align 8
  br label %28, !llvm.loop !5

114:
  %115 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %4, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %115)
  %116 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %3, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %116)
  %117 = load double, ptr %5, align 8
  ret double %117
}

declare void @llvm.va_start.p0(ptr) #6

declare void @llvm.va_copy.p0(ptr, ptr) #6

declare double @llvm.fmuladd.f64(double, double, double) #7

declare void @llvm.va_end.p0(ptr) #6

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="128" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="64" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #6 = { nocallback nofree nosync nounwind willreturn }
attributes #7 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0, !1, !2, !3, !4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
