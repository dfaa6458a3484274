; ModuleID = 'dynamic-allocas.c'
source_filename = "dynamic-allocas.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

%struct.__jmp_buf_tag = type { [22 x i64], i32, %struct.__sigset_t }
%struct.__sigset_t = type { [16 x i64] }
%struct.Wide = type { [9 x i64], [56 x i8] }
%struct.Link = type { ptr, i64 }
%struct.__va_list = type { ptr, ptr, ptr, i32, i32 }

@small = dso_local global i32 24, align 4
@large = dso_local global i32 100000, align 4
@.str = private unnamed_addr constant [9 x i8] c"%ld %ld\0A\00", align 1
@.str.1 = private unnamed_addr constant [6 x i8] c"%.2f\0A\00", align 1
@constinit = private constant [9 x i64] [i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 7], align 8
@again = internal global [1 x %struct.__jmp_buf_tag] zeroinitializer, align 8

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #0 {
  %1 = alloca %struct.Wide, align 64
  %2 = alloca %struct.Wide, align 64
  %3 = call i64 @scoped()
  %4 = call i64 @chained()
  %5 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %3, i64 noundef %4)
  call void @llvm.memset.p0.i64(ptr align 64 %1, i8 0, i64 128, i1 false)
  %6 = getelementptr inbounds nuw %struct.Wide, ptr %1, i32 0, i32 0
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %6, ptr align 8 @constinit, i64 72, i1 false), !tbaa.struct !9
  call void @llvm.lifetime.start.p0(ptr %2) #9
  call void @llvm.memcpy.p0.p0.i64(ptr align 64 %2, ptr align 64 %1, i64 128, i1 false), !tbaa.struct !9
  %7 = call double (ptr, i64, i64, i64, i64, i64, i64, i64, ...) @spilled(ptr dead_on_return noundef %2, i64 noundef 1, i64 noundef 2, i64 noundef 3, i64 noundef 4, i64 noundef 5, i64 noundef 6, i64 noundef 7, double noundef 1.250000e-01, i64 noundef 1000)
  call void @llvm.lifetime.end.p0(ptr %2) #9
  %8 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, double noundef %7)
  %9 = load volatile i32, ptr @small, align 4, !tbaa !5
  %10 = call i64 @jumped(i32 noundef %9)
  %11 = call i64 @recursive(i32 noundef 500)
  %12 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %10, i64 noundef %11)
  ret i32 0
}

declare i32 @printf(ptr noundef, ...) #1

; Function Attrs: nounwind uwtable
define internal i64 @scoped() #0 {
  %1 = alloca i64, align 8
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #9
  store i64 0, ptr %1, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %2) #9
  store i32 0, ptr %2, align 4, !tbaa !5
  br label %5

5:                                                ; preds = %32, %0
  %6 = load i32, ptr %2, align 4, !tbaa !5
  %7 = icmp slt i32 %6, 10000
  br i1 %7, label %9, label %8

8:                                                ; preds = %5
  call void @llvm.lifetime.end.p0(ptr %2) #9
  br label %35

9:                                                ; preds = %5
  %10 = load volatile i32, ptr @large, align 4, !tbaa !5
  %11 = zext i32 %10 to i64
  %12 = call ptr @llvm.stacksave.p0()
  store ptr %12, ptr %3, align 8
  %13 = alloca i8, i64 %11, align 1
  store i64 %11, ptr %4, align 8
  %14 = load i32, ptr %2, align 4, !tbaa !5
  %15 = and i32 %14, 7
  %16 = trunc i32 %15 to i8
  %17 = load volatile i32, ptr @large, align 4, !tbaa !5
  %18 = sub nsw i32 %17, 1
  %19 = sext i32 %18 to i64
  %20 = getelementptr inbounds i8, ptr %13, i64 %19
  store i8 %16, ptr %20, align 1, !tbaa !10
  %21 = getelementptr inbounds i8, ptr %13, i64 0
  store i8 %16, ptr %21, align 1, !tbaa !10
  %22 = call i64 @sum(ptr noundef %13, i32 noundef 1)
  %23 = load volatile i32, ptr @large, align 4, !tbaa !5
  %24 = sext i32 %23 to i64
  %25 = getelementptr inbounds i8, ptr %13, i64 %24
  %26 = getelementptr inbounds i8, ptr %25, i64 -1
  %27 = call i64 @sum(ptr noundef %26, i32 noundef 1)
  %28 = add nsw i64 %22, %27
  %29 = load i64, ptr %1, align 8, !tbaa !11
  %30 = add nsw i64 %29, %28
  store i64 %30, ptr %1, align 8, !tbaa !11
  %31 = load ptr, ptr %3, align 8
  call void @llvm.stackrestore.p0(ptr %31)
  br label %32

32:                                               ; preds = %9
  %33 = load i32, ptr %2, align 4, !tbaa !5
  %34 = add nsw i32 %33, 1
  store i32 %34, ptr %2, align 4, !tbaa !5
  br label %5, !llvm.loop !13

35:                                               ; preds = %8
  %36 = load i64, ptr %1, align 8, !tbaa !11
  call void @llvm.lifetime.end.p0(ptr %1) #9
  ret i64 %36
}

; Function Attrs: nounwind uwtable
define internal i64 @chained() #0 {
  %1 = alloca ptr, align 8
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #9
  store ptr null, ptr %1, align 8, !tbaa !15
  call void @llvm.lifetime.start.p0(ptr %2) #9
  store i32 0, ptr %2, align 4, !tbaa !5
  br label %5

5:                                                ; preds = %20, %0
  %6 = load i32, ptr %2, align 4, !tbaa !5
  %7 = load volatile i32, ptr @large, align 4, !tbaa !5
  %8 = icmp slt i32 %6, %7
  br i1 %8, label %10, label %9

9:                                                ; preds = %5
  call void @llvm.lifetime.end.p0(ptr %2) #9
  br label %23

10:                                               ; preds = %5
  call void @llvm.lifetime.start.p0(ptr %3) #9
  %11 = alloca i8, i64 16, align 16
  store ptr %11, ptr %3, align 8, !tbaa !15
  %12 = load ptr, ptr %1, align 8, !tbaa !15
  %13 = load ptr, ptr %3, align 8, !tbaa !15
  %14 = getelementptr inbounds nuw %struct.Link, ptr %13, i32 0, i32 0
  store ptr %12, ptr %14, align 8, !tbaa !18
  %15 = load i32, ptr %2, align 4, !tbaa !5
  %16 = sext i32 %15 to i64
  %17 = load ptr, ptr %3, align 8, !tbaa !15
  %18 = getelementptr inbounds nuw %struct.Link, ptr %17, i32 0, i32 1
  store i64 %16, ptr %18, align 8, !tbaa !20
  %19 = load ptr, ptr %3, align 8, !tbaa !15
  store ptr %19, ptr %1, align 8, !tbaa !15
  call void @llvm.lifetime.end.p0(ptr %3) #9
  br label %20

20:                                               ; preds = %10
  %21 = load i32, ptr %2, align 4, !tbaa !5
  %22 = add nsw i32 %21, 1
  store i32 %22, ptr %2, align 4, !tbaa !5
  br label %5, !llvm.loop !21

23:                                               ; preds = %9
  call void @llvm.lifetime.start.p0(ptr %4) #9
  store i64 0, ptr %4, align 8, !tbaa !11
  br label %24

24:                                               ; preds = %33, %23
  %25 = load ptr, ptr %1, align 8, !tbaa !15
  %26 = icmp ne ptr %25, null
  br i1 %26, label %27, label %37

27:                                               ; preds = %24
  %28 = load ptr, ptr %1, align 8, !tbaa !15
  %29 = getelementptr inbounds nuw %struct.Link, ptr %28, i32 0, i32 1
  %30 = load i64, ptr %29, align 8, !tbaa !20
  %31 = load i64, ptr %4, align 8, !tbaa !11
  %32 = add nsw i64 %31, %30
  store i64 %32, ptr %4, align 8, !tbaa !11
  br label %33

33:                                               ; preds = %27
  %34 = load ptr, ptr %1, align 8, !tbaa !15
  %35 = getelementptr inbounds nuw %struct.Link, ptr %34, i32 0, i32 0
  %36 = load ptr, ptr %35, align 8, !tbaa !18
  store ptr %36, ptr %1, align 8, !tbaa !15
  br label %24, !llvm.loop !22

37:                                               ; preds = %24
  %38 = load i64, ptr %4, align 8, !tbaa !11
  call void @llvm.lifetime.end.p0(ptr %4) #9
  call void @llvm.lifetime.end.p0(ptr %1) #9
  ret i64 %38
}

; Function Attrs: nounwind uwtable
define internal double @spilled(ptr dead_on_return noundef %0, i64 noundef %1, i64 noundef %2, i64 noundef %3, i64 noundef %4, i64 noundef %5, i64 noundef %6, i64 noundef %7, ...) #0 {
  %9 = alloca ptr, align 8
  %10 = alloca i64, align 8
  %11 = alloca i64, align 8
  %12 = alloca i64, align 8
  %13 = alloca i64, align 8
  %14 = alloca i64, align 8
  %15 = alloca i64, align 8
  %16 = alloca i64, align 8
  %17 = alloca [40 x i8], align 1
  %18 = alloca %struct.__va_list, align 8
  %19 = alloca double, align 8
  %20 = alloca double, align 8
  %21 = alloca i64, align 8
  %22 = alloca i64, align 8
  %23 = alloca i64, align 8
  %24 = alloca i64, align 8
  %25 = alloca i64, align 8
  %26 = alloca i64, align 8
  %27 = alloca i64, align 8
  %28 = alloca ptr, align 8
  %29 = alloca ptr, align 8
  %30 = alloca i64, align 8
  %31 = alloca i64, align 8
  %32 = alloca i64, align 8
  store ptr %0, ptr %9, align 8, !tbaa !23
  store i64 %1, ptr %10, align 8, !tbaa !11
  store i64 %2, ptr %11, align 8, !tbaa !11
  store i64 %3, ptr %12, align 8, !tbaa !11
  store i64 %4, ptr %13, align 8, !tbaa !11
  store i64 %5, ptr %14, align 8, !tbaa !11
  store i64 %6, ptr %15, align 8, !tbaa !11
  store i64 %7, ptr %16, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %17) #9
  call void @llvm.lifetime.start.p0(ptr %18) #9
  call void @llvm.va_start.p0(ptr %18)
  %33 = getelementptr inbounds [40 x i8], ptr %17, i64 0, i64 0
  call void @llvm.memset.p0.i64(ptr align 1 %33, i8 1, i64 40, i1 false)
  call void @llvm.lifetime.start.p0(ptr %19) #9
  %34 = load i64, ptr %10, align 8, !tbaa !11
  %35 = sitofp i64 %34 to double
  %36 = fmul double %35, 5.000000e-01
  store double %36, ptr %19, align 8, !tbaa !24
  call void @llvm.lifetime.start.p0(ptr %20) #9
  %37 = load i64, ptr %11, align 8, !tbaa !11
  %38 = sitofp i64 %37 to double
  %39 = fmul double %38, 2.500000e-01
  store double %39, ptr %20, align 8, !tbaa !24
  call void @llvm.lifetime.start.p0(ptr %21) #9
  %40 = load i64, ptr %10, align 8, !tbaa !11
  %41 = load i64, ptr %11, align 8, !tbaa !11
  %42 = mul nsw i64 %40, %41
  store i64 %42, ptr %21, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %22) #9
  %43 = load i64, ptr %12, align 8, !tbaa !11
  %44 = load i64, ptr %13, align 8, !tbaa !11
  %45 = mul nsw i64 %43, %44
  store i64 %45, ptr %22, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %23) #9
  %46 = load i64, ptr %14, align 8, !tbaa !11
  %47 = load i64, ptr %15, align 8, !tbaa !11
  %48 = mul nsw i64 %46, %47
  store i64 %48, ptr %23, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %24) #9
  %49 = load i64, ptr %16, align 8, !tbaa !11
  %50 = load i64, ptr %10, align 8, !tbaa !11
  %51 = mul nsw i64 %49, %50
  store i64 %51, ptr %24, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %25) #9
  %52 = load i64, ptr %11, align 8, !tbaa !11
  %53 = load i64, ptr %12, align 8, !tbaa !11
  %54 = mul nsw i64 %52, %53
  store i64 %54, ptr %25, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %26) #9
  %55 = load i64, ptr %13, align 8, !tbaa !11
  %56 = load i64, ptr %14, align 8, !tbaa !11
  %57 = mul nsw i64 %55, %56
  store i64 %57, ptr %26, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %27) #9
  %58 = load i64, ptr %15, align 8, !tbaa !11
  %59 = load i64, ptr %16, align 8, !tbaa !11
  %60 = mul nsw i64 %58, %59
  store i64 %60, ptr %27, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %28) #9
  %61 = load volatile i32, ptr @small, align 4, !tbaa !5
  %62 = sext i32 %61 to i64
  %63 = alloca i8, i64 %62, align 256
  store ptr %63, ptr %28, align 8, !tbaa !26
  %64 = load volatile i32, ptr @small, align 4, !tbaa !5
  %65 = mul nsw i32 %64, 300
  %66 = zext i32 %65 to i64
  %67 = call ptr @llvm.stacksave.p0()
  store ptr %67, ptr %29, align 8
  %68 = alloca i8, i64 %66, align 1
  store i64 %66, ptr %30, align 8
  %69 = load ptr, ptr %28, align 8, !tbaa !26
  %70 = load volatile i32, ptr @small, align 4, !tbaa !5
  %71 = sext i32 %70 to i64
  call void @llvm.memset.p0.i64(ptr align 1 %69, i8 2, i64 %71, i1 false)
  call void @llvm.memset.p0.i64(ptr align 1 %68, i8 3, i64 %66, i1 false)
  call void @llvm.lifetime.start.p0(ptr %31) #9
  %72 = load ptr, ptr %28, align 8, !tbaa !26
  %73 = ptrtoint ptr %72 to i64
  %74 = urem i64 %73, 256
  %75 = ptrtoint ptr %0 to i64
  %76 = urem i64 %75, 64
  %77 = add i64 %74, %76
  store i64 %77, ptr %31, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %32) #9
  %78 = getelementptr inbounds [40 x i8], ptr %17, i64 0, i64 0
  %79 = call i64 @sum(ptr noundef %78, i32 noundef 40)
  %80 = load ptr, ptr %28, align 8, !tbaa !26
  %81 = load volatile i32, ptr @small, align 4, !tbaa !5
  %82 = call i64 @sum(ptr noundef %80, i32 noundef %81)
  %83 = add nsw i64 %79, %82
  %84 = trunc i64 %66 to i32
  %85 = call i64 @sum(ptr noundef %68, i32 noundef %84)
  %86 = add nsw i64 %83, %85
  store i64 %86, ptr %32, align 8, !tbaa !11
  %87 = getelementptr inbounds nuw %struct.__va_list, ptr %18, i32 0, i32 4
  %88 = load i32, ptr %87, align 4
  %89 = icmp sge i32 %88, 0
  br i1 %89, label %97, label %90

90:                                               ; preds = %8
  %91 = add i32 %88, 16
  store i32 %91, ptr %87, align 4
  %92 = icmp sle i32 %91, 0
  br i1 %92, label %93, label %97

93:                                               ; preds = %90
  %94 = getelementptr inbounds nuw %struct.__va_list, ptr %18, i32 0, i32 2
  %95 = load ptr, ptr %94, align 8
  %96 = getelementptr inbounds i8, ptr %95, i32 %88
  br label %101

97:                                               ; preds = %90, %8
  %98 = getelementptr inbounds nuw %struct.__va_list, ptr %18, i32 0, i32 0
  %99 = load ptr, ptr %98, align 8
  %100 = getelementptr inbounds i8, ptr %99, i64 8
  store ptr %100, ptr %98, align 8
  br label %101

101:                                              ; preds = %97, %93
  %102 = phi ptr [ %96, %93 ], [ %99, %97 ]
  %103 = load double, ptr %102, align 8, !tbaa !24
  %104 = load double, ptr %19, align 8, !tbaa !24
  %105 = fadd double %104, %103
  store double %105, ptr %19, align 8, !tbaa !24
  %106 = getelementptr inbounds nuw %struct.__va_list, ptr %18, i32 0, i32 3
  %107 = load i32, ptr %106, align 8
  %108 = icmp sge i32 %107, 0
  br i1 %108, label %116, label %109

109:                                              ; preds = %101
  %110 = add i32 %107, 8
  store i32 %110, ptr %106, align 8
  %111 = icmp sle i32 %110, 0
  br i1 %111, label %112, label %116

112:                                              ; preds = %109
  %113 = getelementptr inbounds nuw %struct.__va_list, ptr %18, i32 0, i32 1
  %114 = load ptr, ptr %113, align 8
  %115 = getelementptr inbounds i8, ptr %114, i32 %107
  br label %120

116:                                              ; preds = %109, %101
  %117 = getelementptr inbounds nuw %struct.__va_list, ptr %18, i32 0, i32 0
  %118 = load ptr, ptr %117, align 8
  %119 = getelementptr inbounds i8, ptr %118, i64 8
  store ptr %119, ptr %117, align 8
  br label %120

120:                                              ; preds = %116, %112
  %121 = phi ptr [ %115, %112 ], [ %118, %116 ]
  %122 = load i64, ptr %121, align 8, !tbaa !11
  %123 = load i64, ptr %21, align 8, !tbaa !11
  %124 = add nsw i64 %123, %122
  store i64 %124, ptr %21, align 8, !tbaa !11
  call void @llvm.va_end.p0(ptr %18)
  %125 = load double, ptr %19, align 8, !tbaa !24
  %126 = load double, ptr %20, align 8, !tbaa !24
  %127 = fadd double %125, %126
  %128 = load i64, ptr %21, align 8, !tbaa !11
  %129 = sitofp i64 %128 to double
  %130 = fadd double %127, %129
  %131 = load i64, ptr %22, align 8, !tbaa !11
  %132 = sitofp i64 %131 to double
  %133 = fadd double %130, %132
  %134 = load i64, ptr %23, align 8, !tbaa !11
  %135 = sitofp i64 %134 to double
  %136 = fadd double %133, %135
  %137 = load i64, ptr %24, align 8, !tbaa !11
  %138 = sitofp i64 %137 to double
  %139 = fadd double %136, %138
  %140 = load i64, ptr %25, align 8, !tbaa !11
  %141 = sitofp i64 %140 to double
  %142 = fadd double %139, %141
  %143 = load i64, ptr %26, align 8, !tbaa !11
  %144 = sitofp i64 %143 to double
  %145 = fadd double %142, %144
  %146 = load i64, ptr %27, align 8, !tbaa !11
  %147 = sitofp i64 %146 to double
  %148 = fadd double %145, %147
  %149 = load i64, ptr %32, align 8, !tbaa !11
  %150 = sitofp i64 %149 to double
  %151 = fadd double %148, %150
  %152 = getelementptr inbounds nuw %struct.Wide, ptr %0, i32 0, i32 0
  %153 = getelementptr inbounds [9 x i64], ptr %152, i64 0, i64 8
  %154 = load i64, ptr %153, align 64, !tbaa !11
  %155 = sitofp i64 %154 to double
  %156 = fadd double %151, %155
  %157 = load i64, ptr %31, align 8, !tbaa !11
  %158 = sitofp i64 %157 to double
  %159 = call double @llvm.fmuladd.f64(double %158, double 1.000000e+09, double %156)
  call void @llvm.lifetime.end.p0(ptr %32) #9
  call void @llvm.lifetime.end.p0(ptr %31) #9
  %160 = load ptr, ptr %29, align 8
  call void @llvm.stackrestore.p0(ptr %160)
  call void @llvm.lifetime.end.p0(ptr %28) #9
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
  ret double %159
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: write)
declare void @llvm.memset.p0.i64(ptr writeonly captures(none), i8, i64, i1 immarg) #2

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #4

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #4

; Function Attrs: nounwind uwtable
define internal i64 @jumped(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  %5 = alloca i32, align 4
  %6 = alloca i32, align 4
  store i32 %0, ptr %2, align 4, !tbaa !5
  %7 = load volatile i32, ptr @small, align 4, !tbaa !5
  %8 = zext i32 %7 to i64
  %9 = call ptr @llvm.stacksave.p0()
  store ptr %9, ptr %3, align 8
  %10 = alloca i8, i64 %8, align 1
  store i64 %8, ptr %4, align 8
  %11 = load volatile i32, ptr @small, align 4, !tbaa !5
  %12 = sext i32 %11 to i64
  call void @llvm.memset.p0.i64(ptr align 1 %10, i8 5, i64 %12, i1 false)
  call void @llvm.lifetime.start.p0(ptr %5) #9
  %13 = load i32, ptr %2, align 4, !tbaa !5
  %14 = mul nsw i32 %13, 3
  store i32 %14, ptr %5, align 4, !tbaa !5
  call void @llvm.lifetime.start.p0(ptr %6) #9
  store volatile i32 0, ptr %6, align 4, !tbaa !5
  %15 = call i32 @_setjmp(ptr noundef @again) #10
  %16 = icmp slt i32 %15, 3
  br i1 %16, label %17, label %25

17:                                               ; preds = %1
  %18 = load volatile i32, ptr @large, align 4, !tbaa !5
  %19 = sext i32 %18 to i64
  %20 = alloca i8, i64 %19, align 16
  %21 = load volatile i32, ptr @large, align 4, !tbaa !5
  %22 = sext i32 %21 to i64
  call void @llvm.memset.p0.i64(ptr align 1 %20, i8 9, i64 %22, i1 false)
  %23 = load volatile i32, ptr %6, align 4, !tbaa !5
  %24 = add nsw i32 %23, 1
  store volatile i32 %24, ptr %6, align 4, !tbaa !5
  call void @longjmp(ptr noundef @again, i32 noundef %24) #11
  unreachable

25:                                               ; preds = %1
  %26 = load volatile i32, ptr @small, align 4, !tbaa !5
  %27 = call i64 @sum(ptr noundef %10, i32 noundef %26)
  %28 = load i32, ptr %5, align 4, !tbaa !5
  %29 = sext i32 %28 to i64
  %30 = add nsw i64 %27, %29
  %31 = load volatile i32, ptr %6, align 4, !tbaa !5
  %32 = sext i32 %31 to i64
  %33 = add nsw i64 %30, %32
  call void @llvm.lifetime.end.p0(ptr %6) #9
  call void @llvm.lifetime.end.p0(ptr %5) #9
  %34 = load ptr, ptr %3, align 8
  call void @llvm.stackrestore.p0(ptr %34)
  ret i64 %33
}

; Function Attrs: nounwind uwtable
define internal i64 @recursive(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca ptr, align 8
  %4 = alloca i64, align 8
  store i32 %0, ptr %2, align 4, !tbaa !5
  %5 = load i32, ptr %2, align 4, !tbaa !5
  %6 = add nsw i32 %5, 1
  %7 = zext i32 %6 to i64
  %8 = call ptr @llvm.stacksave.p0()
  store ptr %8, ptr %3, align 8
  %9 = alloca i8, i64 %7, align 1
  store i64 %7, ptr %4, align 8
  %10 = load i32, ptr %2, align 4, !tbaa !5
  %11 = add nsw i32 %10, 1
  %12 = sext i32 %11 to i64
  call void @llvm.memset.p0.i64(ptr align 1 %9, i8 1, i64 %12, i1 false)
  %13 = load i32, ptr %2, align 4, !tbaa !5
  %14 = icmp ne i32 %13, 0
  br i1 %14, label %15, label %19

15:                                               ; preds = %1
  %16 = load i32, ptr %2, align 4, !tbaa !5
  %17 = sub nsw i32 %16, 1
  %18 = call i64 @recursive(i32 noundef %17)
  br label %20

19:                                               ; preds = %1
  br label %20

20:                                               ; preds = %19, %15
  %21 = phi i64 [ %18, %15 ], [ 0, %19 ]
  %22 = load i32, ptr %2, align 4, !tbaa !5
  %23 = add nsw i32 %22, 1
  %24 = call i64 @sum(ptr noundef %9, i32 noundef %23)
  %25 = add nsw i64 %21, %24
  %26 = load ptr, ptr %3, align 8
  call void @llvm.stackrestore.p0(ptr %26)
  ret i64 %25
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare ptr @llvm.stacksave.p0() #5

; Function Attrs: nounwind uwtable
define internal i64 @sum(ptr noundef %0, i32 noundef %1) #0 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca i64, align 8
  %6 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !26
  store i32 %1, ptr %4, align 4, !tbaa !5
  call void @llvm.lifetime.start.p0(ptr %5) #9
  store i64 0, ptr %5, align 8, !tbaa !11
  call void @llvm.lifetime.start.p0(ptr %6) #9
  store i32 0, ptr %6, align 4, !tbaa !5
  br label %7

7:                                                ; preds = %21, %2
  %8 = load i32, ptr %6, align 4, !tbaa !5
  %9 = load i32, ptr %4, align 4, !tbaa !5
  %10 = icmp slt i32 %8, %9
  br i1 %10, label %12, label %11

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #9
  br label %24

12:                                               ; preds = %7
  %13 = load ptr, ptr %3, align 8, !tbaa !26
  %14 = load i32, ptr %6, align 4, !tbaa !5
  %15 = sext i32 %14 to i64
  %16 = getelementptr inbounds i8, ptr %13, i64 %15
  %17 = load i8, ptr %16, align 1, !tbaa !10
  %18 = zext i8 %17 to i64
  %19 = load i64, ptr %5, align 8, !tbaa !11
  %20 = add nsw i64 %19, %18
  store i64 %20, ptr %5, align 8, !tbaa !11
  br label %21

21:                                               ; preds = %12
  %22 = load i32, ptr %6, align 4, !tbaa !5
  %23 = add nsw i32 %22, 1
  store i32 %23, ptr %6, align 4, !tbaa !5
  br label %7, !llvm.loop !28

24:                                               ; preds = %11
  %25 = load i64, ptr %5, align 8, !tbaa !11
  call void @llvm.lifetime.end.p0(ptr %5) #9
  ret i64 %25
}

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) #5

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end.p0(ptr) #5

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #6

; Function Attrs: nounwind returns_twice
declare i32 @_setjmp(ptr noundef) #7

; Function Attrs: noreturn nounwind
declare void @longjmp(ptr noundef, i32 noundef) #8

attributes #0 = { nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #1 = { "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: write) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #5 = { nocallback nofree nosync nounwind willreturn }
attributes #6 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #7 = { nounwind returns_twice "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #8 = { noreturn nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #9 = { nounwind }
attributes #10 = { nounwind returns_twice }
attributes #11 = { noreturn nounwind }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.errno.tbaa = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 4}
!5 = !{!6, !6, i64 0}
!6 = !{!"int", !7, i64 0}
!7 = !{!"omnipotent char", !8, i64 0}
!8 = !{!"Simple C/C++ TBAA"}
!9 = !{i64 0, i64 72, !10}
!10 = !{!7, !7, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"long", !7, i64 0}
!13 = distinct !{!13, !14}
!14 = !{!"llvm.loop.mustprogress"}
!15 = !{!16, !16, i64 0}
!16 = !{!"p1 _ZTSZL7chainedE4Link", !17, i64 0}
!17 = !{!"any pointer", !7, i64 0}
!18 = !{!19, !16, i64 0}
!19 = !{!"Link", !16, i64 0, !12, i64 8}
!20 = !{!19, !12, i64 8}
!21 = distinct !{!21, !14}
!22 = distinct !{!22, !14}
!23 = !{!17, !17, i64 0}
!24 = !{!25, !25, i64 0}
!25 = !{!"double", !7, i64 0}
!26 = !{!27, !27, i64 0}
!27 = !{!"p1 omnipotent char", !17, i64 0}
!28 = distinct !{!28, !14}
