source_filename = "dynamic-allocas.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.__jmp_buf_tag = type { [8 x i64], i32, %struct.__sigset_t }
%struct.__sigset_t = type { [16 x i64] }
%struct.Wide = type { [9 x i64], [56 x i8] }
%struct.Link = type { ptr, i64 }
%struct.__va_list_tag = type { i32, i32, ptr, ptr }

@small = dso_local global i32 24, align 4
@large = dso_local global i32 100000, align 4
@.str = private unnamed_addr constant [9 x i8] c"%ld %ld\0A\00", align 1
@.str.1 = private unnamed_addr constant [6 x i8] c"%.2f\0A\00", align 1
@constinit = private constant [9 x i64] [i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 7], align 8
@again = internal global [1 x %struct.__jmp_buf_tag] zeroinitializer, align 16

define dso_local i32 @main() #0 {
  %1 = alloca %struct.Wide, align 64
  %2 = call i64 @scoped()
  %3 = call i64 @chained()
  %4 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %2, i64 noundef %3)
  call void @llvm.memset.p0.i64(ptr align 64 %1, i8 0, i64 128, i1 false)
  %5 = getelementptr inbounds nuw %struct.Wide, ptr %1, i32 0, i32 0
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %5, ptr align 8 @constinit, i64 72, i1 false)
  %6 = call double (ptr, i64, i64, i64, i64, i64, i64, i64, ...) @spilled(ptr noundef byval(%struct.Wide) align 64 %1, i64 noundef 1, i64 noundef 2, i64 noundef 3, i64 noundef 4, i64 noundef 5, i64 noundef 6, i64 noundef 7, double noundef 1.250000e-01, i64 noundef 1000)
  %7 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, double noundef %6)
  %8 = load volatile i32, ptr @small, align 4
  %9 = call i64 @jumped(i32 noundef %8)
  %10 = call i64 @recursive(i32 noundef 500)
  %11 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %9, i64 noundef %10)
  ret i32 0
}

declare i32 @printf(ptr noundef, ...) #1

define internal i64 @scoped() #0 {
  %1 = alloca i64, align 8
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #9
  store i64 0, ptr %1, align 8
  call void @llvm.lifetime.start.p0(ptr %2) #9
  store i32 0, ptr %2, align 4
  br label %5

5:                                                ; preds = %32, %0
  %6 = load i32, ptr %2, align 4
  %7 = icmp slt i32 %6, 10000
  br i1 %7, label %9, label %8

8:                                                ; preds = %5
  call void @llvm.lifetime.end.p0(ptr %2) #9
  br label %35

9:                                                ; preds = %5
  %10 = load volatile i32, ptr @large, align 4
  %11 = zext i32 %10 to i64
  %12 = call ptr @llvm.stacksave.p0()
  store ptr %12, ptr %3, align 8
  %13 = alloca i8, i64 %11, align 16
  store i64 %11, ptr %4, align 8
  %14 = load i32, ptr %2, align 4
  %15 = and i32 %14, 7
  %16 = trunc i32 %15 to i8
  %17 = load volatile i32, ptr @large, align 4
  %18 = sub nsw i32 %17, 1
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds i8, ptr %13, i64 %19
  store i8 %16, ptr %20, align 1
  %21 = getelementptr inbounds i8, ptr %13, i64 0
  store i8 %16, ptr %21, align 16
  %22 = call i64 @sum(ptr noundef %13, i32 noundef 1)
  %23 = load volatile i32, ptr @large, align 4
  %24 = sext i32 %23 to i64
  %25 = getelementptr inbounds i8, ptr %13, i64 %24
  %26 = getelementptr inbounds i8, ptr %25, i64 -1
  %27 = call i64 @sum(ptr noundef %26, i32 noundef 1)
  %28 = add nsw i64 %22, %27
  %29 = load i64, ptr %1, align 8
  %30 = add nsw i64 %29, %28
  store i64 %30, ptr %1, align 8
  %31 = load ptr, ptr %3, align 8
  call void @llvm.stackrestore.p0(ptr %31)
  br label %32

32:                                               ; preds = %9
  %33 = load i32, ptr %2, align 4
  %34 = add nsw i32 %33, 1
  store i32 %34, ptr %2, align 4
  br label %5, !llvm.loop !4

35:                                               ; preds = %8
  %36 = load i64, ptr %1, align 8
  call void @llvm.lifetime.end.p0(ptr %1) #9
  ret i64 %36
}

define internal i64 @chained() #0 {
  %1 = alloca ptr, align 8
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #9
  store ptr null, ptr %1, align 8
  call void @llvm.lifetime.start.p0(ptr %2) #9
  store i32 0, ptr %2, align 4
  br label %5

5:                                                ; preds = %20, %0
  %6 = load i32, ptr %2, align 4
  %7 = load volatile i32, ptr @large, align 4
  %8 = icmp slt i32 %6, %7
  br i1 %8, label %10, label %9

9:                                                ; preds = %5
  call void @llvm.lifetime.end.p0(ptr %2) #9
  br label %23

10:                                               ; preds = %5
  call void @llvm.lifetime.start.p0(ptr %3) #9
  %11 = alloca i8, i64 16, align 16
  store ptr %11, ptr %3, align 8
  %12 = load ptr, ptr %1, align 8
  %13 = load ptr, ptr %3, align 8
  %14 = getelementptr inbounds nuw %struct.Link, ptr %13, i32 0, i32 0
  store ptr %12, ptr %14, align 8
  %15 = load i32, ptr %2, align 4
  %16 = sext i32 %15 to i64
  %17 = load ptr, ptr %3, align 8
  %18 = getelementptr inbounds nuw %struct.Link, ptr %17, i32 0, i32 1
  store i64 %16, ptr %18, align 8
  %19 = load ptr, ptr %3, align 8
  store ptr %19, ptr %1, align 8
  call void @llvm.lifetime.end.p0(ptr %3) #9
  br label %20

20:                                               ; preds = %10
  %21 = load i32, ptr %2, align 4
  %22 = add nsw i32 %21, 1
  store i32 %22, ptr %2, align 4
  br label %5, !llvm.loop !6

23:                                               ; preds = %9
  call void @llvm.lifetime.start.p0(ptr %4) #9
  store i64 0, ptr %4, align 8
  br label %24

24:                                               ; preds = %33, %23
  %25 = load ptr, ptr %1, align 8
  %26 = icmp ne ptr %25, null
  br i1 %26, label %27, label %37

27:                                               ; preds = %24
  %28 = load ptr, ptr %1, align 8
  %29 = getelementptr inbounds nuw %struct.Link, ptr %28, i32 0, i32 1
  %30 = load i64, ptr %29, align 8
  %31 = load i64, ptr %4, align 8
  %32 = add nsw i64 %31, %30
  store i64 %32, ptr %4, align 8
  br label %33

33:                                               ; preds = %27
  %34 = load ptr, ptr %1, align 8
  %35 = getelementptr inbounds nuw %struct.Link, ptr %34, i32 0, i32 0
  %36 = load ptr, ptr %35, align 8
  store ptr %36, ptr %1, align 8
  br label %24, !llvm.loop !7

37:                                               ; preds = %24
  %38 = load i64, ptr %4, align 8
  call void @llvm.lifetime.end.p0(ptr %4) #9
  call void @llvm.lifetime.end.p0(ptr %1) #9
  ret i64 %38
}

define internal double @spilled(ptr noundef byval(%struct.Wide) align 64 %0, i64 noundef %1, i64 noundef %2, i64 noundef %3, i64 noundef %4, i64 noundef %5, i64 noundef %6, i64 noundef %7, ...) #0 {
  %9 = alloca i64, align 8
  %10 = alloca i64, align 8
  %11 = alloca i64, align 8
  %12 = alloca i64, align 8
  %13 = alloca i64, align 8
  %14 = alloca i64, align 8
  %15 = alloca i64, align 8
  %16 = alloca [40 x i8], align 16
  %17 = alloca [1 x %struct.__va_list_tag], align 16
  %18 = alloca double, align 8
  %19 = alloca double, align 8
  %20 = alloca i64, align 8
  %21 = alloca i64, align 8
  %22 = alloca i64, align 8
  %23 = alloca i64, align 8
  %24 = alloca i64, align 8
  %25 = alloca i64, align 8
  %26 = alloca i64, align 8
  %27 = alloca ptr, align 8
  %28 = alloca ptr, align 8
  %29 = alloca i64, align 8
  %30 = alloca i64, align 8
  %31 = alloca i64, align 8
  store i64 %1, ptr %9, align 8
  store i64 %2, ptr %10, align 8
  store i64 %3, ptr %11, align 8
  store i64 %4, ptr %12, align 8
  store i64 %5, ptr %13, align 8
  store i64 %6, ptr %14, align 8
  store i64 %7, ptr %15, align 8
  call void @llvm.lifetime.start.p0(ptr %16) #9
  call void @llvm.lifetime.start.p0(ptr %17) #9
  %32 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %17, i64 0, i64 0
  call void @llvm.va_start.p0(ptr %32)
  %33 = getelementptr inbounds [40 x i8], ptr %16, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 16 %33, i8 1, i64 40, i1 false)
  call void @llvm.lifetime.start.p0(ptr %18) #9
  %34 = load i64, ptr %9, align 8
  %35 = sitofp i64 %34 to double
  %36 = fmul double %35, 5.000000e-01
  store double %36, ptr %18, align 8
  call void @llvm.lifetime.start.p0(ptr %19) #9
  %37 = load i64, ptr %10, align 8
  %38 = sitofp i64 %37 to double
  %39 = fmul double %38, 2.500000e-01
  store double %39, ptr %19, align 8
  call void @llvm.lifetime.start.p0(ptr %20) #9
  %40 = load i64, ptr %9, align 8
  %41 = load i64, ptr %10, align 8
  %42 = mul nsw i64 %40, %41
  store i64 %42, ptr %20, align 8
  call void @llvm.lifetime.start.p0(ptr %21) #9
  %43 = load i64, ptr %11, align 8
  %44 = load i64, ptr %12, align 8
  %45 = mul nsw i64 %43, %44
  store i64 %45, ptr %21, align 8
  call void @llvm.lifetime.start.p0(ptr %22) #9
  %46 = load i64, ptr %13, align 8
  %47 = load i64, ptr %14, align 8
  %48 = mul nsw i64 %46, %47
  store i64 %48, ptr %22, align 8
  call void @llvm.lifetime.start.p0(ptr %23) #9
  %49 = load i64, ptr %15, align 8
  %50 = load i64, ptr %9, align 8
  %51 = mul nsw i64 %49, %50
  store i64 %51, ptr %23, align 8
  call void @llvm.lifetime.start.p0(ptr %24) #9
  %52 = load i64, ptr %10, align 8
  %53 = load i64, ptr %11, align 8
  %54 = mul nsw i64 %52, %53
  store i64 %54, ptr %24, align 8
  call void @llvm.lifetime.start.p0(ptr %25) #9
  %55 = load i64, ptr %12, align 8
  %56 = load i64, ptr %13, align 8
  %57 = mul nsw i64 %55, %56
  store i64 %57, ptr %25, align 8
  call void @llvm.lifetime.start.p0(ptr %26) #9
  %58 = load i64, ptr %14, align 8
  %59 = load i64, ptr %15, align 8
  %60 = mul nsw i64 %58, %59
  store i64 %60, ptr %26, align 8
  call void @llvm.lifetime.start.p0(ptr %27) #9
  %61 = load volatile i32, ptr @small, align 4
  %62 = sext i32 %61 to i64
  %63 = alloca i8, i64 %62, align 256
  store ptr %63, ptr %27, align 8
  %64 = load volatile i32, ptr @small, align 4
  %65 = mul nsw i32 %64, 300
  %66 = zext i32 %65 to i64
  %67 = call ptr @llvm.stacksave.p0()
  store ptr %67, ptr %28, align 8
  %68 = alloca i8, i64 %66, align 16
  store i64 %66, ptr %29, align 8
  %69 = load ptr, ptr %27, align 8
  %70 = load volatile i32, ptr @small, align 4
  %71 = sext i32 %70 to i64
  call void @llvm.memset.p0.i64(ptr align 1 %69, i8 2, i64 %71, i1 false)
  call void @llvm.memset.p0.i64(ptr align 16 %68, i8 3, i64 %66, i1 false)
  call void @llvm.lifetime.start.p0(ptr %30) #9
  %72 = load ptr, ptr %27, align 8
  %73 = ptrtoint ptr %72 to i64
  %74 = urem i64 %73, 256
  %75 = ptrtoint ptr %0 to i64
  %76 = urem i64 %75, 64
  %77 = add i64 %74, %76
  store i64 %77, ptr %30, align 8
  call void @llvm.lifetime.start.p0(ptr %31) #9
  %78 = getelementptr inbounds [40 x i8], ptr %16, i64 0, i64 0
  %79 = call i64 @sum(ptr noundef %78, i32 noundef 40)
  %80 = load ptr, ptr %27, align 8
  %81 = load volatile i32, ptr @small, align 4
  %82 = call i64 @sum(ptr noundef %80, i32 noundef %81)
  %83 = add nsw i64 %79, %82
  %84 = trunc i64 %66 to i32
  %85 = call i64 @sum(ptr noundef %68, i32 noundef %84)
  %86 = add nsw i64 %83, %85
  store i64 %86, ptr %31, align 8
  %87 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %17, i64 0, i64 0
  %88 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %87, i32 0, i32 1
  %89 = load i32, ptr %88, align 4
  %90 = icmp ule i32 %89, 160
  br i1 %90, label %91, label %96

91:                                               ; preds = %8
  %92 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %87, i32 0, i32 3
  %93 = load ptr, ptr %92, align 16
  %94 = getelementptr i8, ptr %93, i32 %89
  %95 = add i32 %89, 16
  store i32 %95, ptr %88, align 4
  br label %100

96:                                               ; preds = %8
  %97 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %87, i32 0, i32 2
  %98 = load ptr, ptr %97, align 8
  %99 = getelementptr i8, ptr %98, i32 8
  store ptr %99, ptr %97, align 8
  br label %100

100:                                              ; preds = %96, %91
  %101 = phi ptr [ %94, %91 ], [ %98, %96 ]
  %102 = load double, ptr %101, align 8
  %103 = load double, ptr %18, align 8
  %104 = fadd double %103, %102
  store double %104, ptr %18, align 8
  %105 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %17, i64 0, i64 0
  %106 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %105, i32 0, i32 0
  %107 = load i32, ptr %106, align 16
  %108 = icmp ule i32 %107, 40
  br i1 %108, label %109, label %114

109:                                              ; preds = %100
  %110 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %105, i32 0, i32 3
  %111 = load ptr, ptr %110, align 16
  %112 = getelementptr i8, ptr %111, i32 %107
  %113 = add i32 %107, 8
  store i32 %113, ptr %106, align 16
  br label %118

114:                                              ; preds = %100
  %115 = getelementptr inbounds nuw %struct.__va_list_tag, ptr %105, i32 0, i32 2
  %116 = load ptr, ptr %115, align 8
  %117 = getelementptr i8, ptr %116, i32 8
  store ptr %117, ptr %115, align 8
  br label %118

118:                                              ; preds = %114, %109
  %119 = phi ptr [ %112, %109 ], [ %116, %114 ]
  %120 = load i64, ptr %119, align 8
  %121 = load i64, ptr %20, align 8
  %122 = add nsw i64 %121, %120
  store i64 %122, ptr %20, align 8
  %123 = getelementptr inbounds [1 x %struct.__va_list_tag], ptr %17, i64 0, i64 0
  call void @llvm.va_end.p0(ptr %123)
  %124 = load double, ptr %18, align 8
  %125 = load double, ptr %19, align 8
  %126 = fadd double %124, %125
  %127 = load i64, ptr %20, align 8
  %128 = sitofp i64 %127 to double
  %129 = fadd double %126, %128
  %130 = load i64, ptr %21, align 8
  %131 = sitofp i64 %130 to double
  %132 = fadd double %129, %131
  %133 = load i64, ptr %22, align 8
  %134 = sitofp i64 %133 to double
  %135 = fadd double %132, %134
  %136 = load i64, ptr %23, align 8
  %137 = sitofp i64 %136 to double
  %138 = fadd double %135, %137
  %139 = load i64, ptr %24, align 8
  %140 = sitofp i64 %139 to double
  %141 = fadd double %138, %140
  %142 = load i64, ptr %25, align 8
  %143 = sitofp i64 %142 to double
  %144 = fadd double %141, %143
  %145 = load i64, ptr %26, align 8
  %146 = sitofp i64 %145 to double
  %147 = fadd double %144, %146
  %148 = load i64, ptr %31, align 8
  %149 = sitofp i64 %148 to double
  %150 = fadd double %147, %149
  %151 = getelementptr inbounds nuw %struct.Wide, ptr %0, i32 0, i32 0
  %152 = getelementptr inbounds [9 x i64], ptr %151, i64 0, i64 8
  %153 = load i64, ptr %152, align 64
  %154 = sitofp i64 %153 to double
  %155 = fadd double %150, %154
  %156 = load i64, ptr %30, align 8
  %157 = sitofp i64 %156 to double
  %158 = call double @llvm.fmuladd.f64(double %157, double 1.000000e+09, double %155)
  call void @llvm.lifetime.end.p0(ptr %31) #9
  call void @llvm.lifetime.end.p0(ptr %30) #9
  %159 = load ptr, ptr %28, align 8
  call void @llvm.stackrestore.p0(ptr %159)
  call void @llvm.lifetime.end.p0(ptr %27) #9
  call void @llvm.lifetime.end.p0(ptr %26) #9
  call void @llvm.lifetime.end.p0(ptr %25) #9
  call void @llvm.lifetime.end.p0(ptr %24) #9
  call void @llvm.lifetime.end.p0(ptr %23) #9
  call void @llvm.lifetime.end.p0(ptr %22) #9
  call void @llvm.lifetime.end.p0(ptr %21) #9
  call void @llvm.lifetime.end.p0(ptr %20) #9
  call void @llvm.lifetime.end.p0(ptr %19) #9
  call void @llvm.lifetime.end.p0(ptr %18) #9
  call void @llvm.lifetime.end.p0(ptr %17) #9
  call void @llvm.lifetime.end.p0(ptr %16) #9
  ret double %158
}

declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

define internal i64 @jumped(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store i32 %0, ptr %2, align 4
  %7 = load volatile i32, ptr @small, align 4
  %8 = zext i32 %7 to i64
  %9 = call ptr @llvm.stacksave.p0()
  store ptr %9, ptr %3, align 8
  %10 = alloca i8, i64 %8, align 16
  store i64 %8, ptr %4, align 8
  %11 = load volatile i32, ptr @small, align 4
  %12 = sext i32 %11 to i64
  call void @llvm.memset.p0.i64(ptr align 16 %10, i8 5, i64 %12, i1 false)
  call void @llvm.lifetime.start.p0(ptr %5) #9
  %13 = load i32, ptr %2, align 4
  %14 = mul nsw i32 %13, 3
  store i32 %14, ptr %5, align 4
  call void @llvm.lifetime.start.p0(ptr %6) #9
  store volatile i32 0, ptr %6, align 4
  %15 = call i32 @_setjmp(ptr noundef @again) #10
  %16 = icmp slt i32 %15, 3
  br i1 %16, label %17, label %25

17:                                               ; preds = %1
  %18 = load volatile i32, ptr @large, align 4
  %19 = sext i32 %18 to i64
  %20 = alloca i8, i64 %19, align 16
  %21 = load volatile i32, ptr @large, align 4
  %22 = sext i32 %21 to i64
  call void @llvm.memset.p0.i64(ptr align 1 %20, i8 9, i64 %22, i1 false)
  %23 = load volatile i32, ptr %6, align 4
  %24 = add nsw i32 %23, 1
  store volatile i32 %24, ptr %6, align 4
  call void @longjmp(ptr noundef @again, i32 noundef %24) #11
  unreachable

25:                                               ; preds = %1
  %26 = load volatile i32, ptr @small, align 4
  %27 = call i64 @sum(ptr noundef %10, i32 noundef %26)
  %28 = load i32, ptr %5, align 4
  %29 = sext i32 %28 to i64
  %30 = add nsw i64 %27, %29
  %31 = load volatile i32, ptr %6, align 4
  %32 = sext i32 %31 to i64
  %33 = add nsw i64 %30, %32
  call void @llvm.lifetime.end.p0(ptr %6) #9
  call void @llvm.lifetime.end.p0(ptr %5) #9
  %34 = load ptr, ptr %3, align 8
  call void @llvm.stackrestore.p0(ptr %34)
  ret i64 %33
}

define internal i64 @recursive(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  store i32 %0, ptr %2, align 4
  %5 = load i32, ptr %2, align 4
  %6 = add nsw i32 %5, 1
  %7 = zext i32 %6 to i64
  %8 = call ptr @llvm.stacksave.p0()
  store ptr %8, ptr %3, align 8
  %9 = alloca i8, i64 %7, align 16
  store i64 %7, ptr %4, align 8
  %10 = load i32, ptr %2, align 4
  %11 = add nsw i32 %10, 1
  %12 = sext i32 %11 to i64
  call void @llvm.memset.p0.i64(ptr align 16 %9, i8 1, i64 %12, i1 false)
  %13 = load i32, ptr %2, align 4
  %14 = icmp ne i32 %13, 0
  br i1 %14, label %15, label %19

15:                                               ; preds = %1
  %16 = load i32, ptr %2, align 4
  %17 = sub nsw i32 %16, 1
  %18 = call i64 @recursive(i32 noundef %17)
  br label %20

19:                                               ; preds = %1
  br label %20

20:                                               ; preds = %19, %15
  %21 = phi i64 [ %18, %15 ], [ 0, %19 ]
  %22 = load i32, ptr %2, align 4
  %23 = add nsw i32 %22, 1
  %24 = call i64 @sum(ptr noundef %9, i32 noundef %23)
  %25 = add nsw i64 %21, %24
  %26 = load ptr, ptr %3, align 8
  call void @llvm.stackrestore.p0(ptr %26)
  ret i64 %25
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

declare ptr @llvm.stacksave.p0() #5

define internal i64 @sum(ptr noundef %0, i32 noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca i64, align 8
  %6 = alloca i32, align 4
  store ptr %0, ptr %3, align 8
  store i32 %1, ptr %4, align 4
  call void @llvm.lifetime.start.p0(ptr %5) #9
  store i64 0, ptr %5, align 8
  call void @llvm.lifetime.start.p0(ptr %6) #9
  store i32 0, ptr %6, align 4
  br label %7

7:                                                ; preds = %21, %2
  %8 = load i32, ptr %6, align 4
  %9 = load i32, ptr %4, align 4
  %10 = icmp slt i32 %8, %9
  br i1 %10, label %12, label %11

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #9
  br label %24

12:                                               ; preds = %7
  %13 = load ptr, ptr %3, align 8
  %14 = load i32, ptr %6, align 4
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds i8, ptr %13, i64 %15
  %17 = load i8, ptr %16, align 1
  %18 = sext i8 %17 to i64
  %19 = load i64, ptr %5, align 8
  %20 = add nsw i64 %19, %18
  store i64 %20, ptr %5, align 8
  br label %21

21:                                               ; preds = %12
  %22 = load i32, ptr %6, align 4
  %23 = add nsw i32 %22, 1
  store i32 %23, ptr %6, align 4
  br label %7, !llvm.loop !8

24:                                               ; preds = %11
  %25 = load i64, ptr %5, align 8
  call void @llvm.lifetime.end.p0(ptr %5) #9
  ret i64 %25
}

declare void @llvm.stackrestore.p0(ptr) #5

declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

declare void @llvm.va_start.p0(ptr) #5

declare void @llvm.va_end.p0(ptr) #5

declare double @llvm.fmuladd.f64(double, double, double) #6

declare i32 @_setjmp(ptr noundef) #7

declare void @longjmp(ptr noundef, i32 noundef) #8

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nocallback nofree nosync nounwind willreturn }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nounwind returns_twice "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #8 = { noreturn nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { nounwind }
attributes #10 = { nounwind returns_twice }
attributes #11 = { noreturn nounwind }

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
