; ModuleID = 'calls.c'
source_filename = "calls.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
target triple = "aarch64-unknown-linux-gnu"

%struct.Point = type { float, float, float }
%struct.Pair = type { i64, i64 }
%struct.Large = type { [5 x i64] }
%struct.lldiv_t = type { i64, i64 }
%struct.__va_list = type { ptr, ptr, ptr, i32, i32 }

@__const.main.point = private unnamed_addr constant %struct.Point { float 1.000000e+00, float 2.000000e+00, float 3.000000e+00 }, align 4
@__const.main.pair = private unnamed_addr constant %struct.Pair { i64 4, i64 5 }, align 8
@.str = private unnamed_addr constant [7 x i8] c"wiwiwi\00", align 1
@.str.1 = private unnamed_addr constant [6 x i8] c"ppdpd\00", align 1
@.str.2 = private unnamed_addr constant [7 x i8] c"ttttit\00", align 1
@.str.3 = private unnamed_addr constant [11 x i8] c"qlqqqqqqqq\00", align 1
@.str.4 = private unnamed_addr constant [14 x i8] c"%lld %lld %g\0A\00", align 1
@.str.5 = private unnamed_addr constant [4 x i8] c" %d\00", align 1
@.str.6 = private unnamed_addr constant [4 x i8] c" %g\00", align 1
@.str.7 = private unnamed_addr constant [5 x i8] c" %Lg\00", align 1
@.str.8 = private unnamed_addr constant [5 x i8] c" %ld\00", align 1
@.str.9 = private unnamed_addr constant [1 x i8] zeroinitializer, align 1

; Function Attrs: noinline nounwind uwtable
define dso_local void @large(ptr dead_on_unwind noalias writable sret(%struct.Large) align 8 %0, i64 noundef %1) #0 {
  %3 = alloca i64, align 8
  store i64 %1, ptr %3, align 8, !tbaa !9
  %4 = getelementptr inbounds nuw %struct.Large, ptr %0, i32 0, i32 0
  store i64 1, ptr %4, align 8, !tbaa !9
  %5 = getelementptr inbounds i64, ptr %4, i64 1
  store i64 2, ptr %5, align 8, !tbaa !9
  %6 = getelementptr inbounds i64, ptr %4, i64 2
  store i64 3, ptr %6, align 8, !tbaa !9
  %7 = getelementptr inbounds i64, ptr %4, i64 3
  store i64 4, ptr %7, align 8, !tbaa !9
  %8 = getelementptr inbounds i64, ptr %4, i64 4
  %9 = load i64, ptr %3, align 8, !tbaa !9
  store i64 %9, ptr %8, align 8, !tbaa !9
  ret void
}

; Function Attrs: noinline nounwind uwtable
define dso_local void @pass_on(ptr dead_on_unwind noalias writable sret(%struct.Large) align 8 %0, i64 noundef %1) #0 {
  %3 = alloca i64, align 8
  %4 = alloca %struct.Large, align 8
  store i64 %1, ptr %3, align 8, !tbaa !9
  %5 = load i64, ptr %3, align 8, !tbaa !9
  %6 = add nsw i64 %5, 1
  musttail call void @large(ptr dead_on_unwind writable sret(%struct.Large) align 8 %0, i64 noundef %6)
  ret void

7:                                                ; No predecessors!
  ret void
}

; Function Attrs: nounwind uwtable
define dso_local i32 @main() #1 {
  %1 = alloca %struct.Point, align 4
  %2 = alloca %struct.Pair, align 8
  %3 = alloca i128, align 16
  %4 = alloca %struct.Large, align 8
  %5 = alloca %struct.lldiv_t, align 8
  %6 = alloca { double, double }, align 8
  %7 = alloca { double, double }, align 8
  call void @llvm.lifetime.start.p0(ptr %1) #9
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %1, ptr align 4 @__const.main.point, i64 12, i1 false)
  call void @llvm.lifetime.start.p0(ptr %2) #9
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %2, ptr align 8 @__const.main.pair, i64 16, i1 false)
  call void @llvm.lifetime.start.p0(ptr %3) #9
  store i128 110680464442257309696, ptr %3, align 16, !tbaa !11
  %8 = load i128, ptr %3, align 16, !tbaa !11
  %9 = load i128, ptr %3, align 16, !tbaa !11
  %10 = load i128, ptr %3, align 16, !tbaa !11
  call void (ptr, ...) @show(ptr noundef @.str, i128 noundef %8, i32 noundef 1, i128 noundef %9, i32 noundef 2, i128 noundef %10, i32 noundef 3)
  %11 = load [3 x float], ptr %1, align 4
  %12 = load [3 x float], ptr %1, align 4
  %13 = load [3 x float], ptr %1, align 4
  call void (ptr, ...) @show(ptr noundef @.str.1, [3 x float] alignstack(8) %11, [3 x float] alignstack(8) %12, double noundef 5.000000e-01, [3 x float] alignstack(8) %13, double noundef 1.500000e+00)
  %14 = load [2 x i64], ptr %2, align 8
  %15 = load [2 x i64], ptr %2, align 8
  %16 = load [2 x i64], ptr %2, align 8
  %17 = load [2 x i64], ptr %2, align 8
  %18 = load [2 x i64], ptr %2, align 8
  call void (ptr, ...) @show(ptr noundef @.str.2, [2 x i64] %14, [2 x i64] %15, [2 x i64] %16, [2 x i64] %17, i32 noundef 7, [2 x i64] %18)
  call void @pass_on(ptr dead_on_unwind writable sret(%struct.Large) align 8 %4, i64 noundef 8)
  call void (ptr, ...) @show(ptr noundef @.str.3, fp128 noundef 0xL00000000000000003FFF400000000000, ptr dead_on_return noundef %4, fp128 noundef 0xL00000000000000003FFF000000000000, fp128 noundef 0xL00000000000000004000000000000000, fp128 noundef 0xL00000000000000004000800000000000, fp128 noundef 0xL00000000000000004001000000000000, fp128 noundef 0xL00000000000000004001400000000000, fp128 noundef 0xL00000000000000004001800000000000, fp128 noundef 0xL00000000000000004001C00000000000, fp128 noundef 0xL55555555555555554000555555555555)
  call void @llvm.lifetime.start.p0(ptr %5) #9
  %19 = call [2 x i64] @lldiv(i64 noundef 17, i64 noundef 5) #10
  store [2 x i64] %19, ptr %5, align 8
  call void @llvm.lifetime.start.p0(ptr %6) #9
  %20 = getelementptr inbounds nuw { double, double }, ptr %6, i32 0, i32 0
  %21 = getelementptr inbounds nuw { double, double }, ptr %6, i32 0, i32 1
  store volatile double -4.000000e+00, ptr %20, align 8
  store volatile double 0.000000e+00, ptr %21, align 8
  %22 = getelementptr inbounds nuw %struct.lldiv_t, ptr %5, i32 0, i32 0
  %23 = load i64, ptr %22, align 8, !tbaa !13
  %24 = getelementptr inbounds nuw %struct.lldiv_t, ptr %5, i32 0, i32 1
  %25 = load i64, ptr %24, align 8, !tbaa !16
  %26 = getelementptr inbounds nuw { double, double }, ptr %6, i32 0, i32 0
  %27 = load volatile double, ptr %26, align 8
  %28 = getelementptr inbounds nuw { double, double }, ptr %6, i32 0, i32 1
  %29 = load volatile double, ptr %28, align 8
  %30 = getelementptr inbounds nuw { double, double }, ptr %7, i32 0, i32 0
  %31 = getelementptr inbounds nuw { double, double }, ptr %7, i32 0, i32 1
  store double %27, ptr %30, align 8
  store double %29, ptr %31, align 8
  %32 = load [2 x double], ptr %7, align 8
  %33 = call { double, double } @csqrt([2 x double] noundef alignstack(8) %32) #9
  %34 = extractvalue { double, double } %33, 0
  %35 = extractvalue { double, double } %33, 1
  %36 = call i32 (ptr, ...) @printf(ptr noundef @.str.4, i64 noundef %23, i64 noundef %25, double noundef %35)
  call void @llvm.lifetime.end.p0(ptr %6) #9
  call void @llvm.lifetime.end.p0(ptr %5) #9
  call void @llvm.lifetime.end.p0(ptr %3) #9
  call void @llvm.lifetime.end.p0(ptr %2) #9
  call void @llvm.lifetime.end.p0(ptr %1) #9
  ret i32 0
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #2

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #3

; Function Attrs: nounwind uwtable
define internal void @show(ptr noundef %0, ...) #1 {
  %2 = alloca ptr, align 8
  %3 = alloca %struct.__va_list, align 8
  %4 = alloca %struct.Point, align 4
  %5 = alloca [3 x float], align 4
  %6 = alloca %struct.Pair, align 8
  %7 = alloca %struct.Large, align 8
  store ptr %0, ptr %2, align 8, !tbaa !17
  call void @llvm.lifetime.start.p0(ptr %3) #9
  call void @llvm.va_start.p0(ptr %3)
  br label %8

8:                                                ; preds = %204, %1
  %9 = load ptr, ptr %2, align 8, !tbaa !17
  %10 = load i8, ptr %9, align 1, !tbaa !20
  %11 = icmp ne i8 %10, 0
  br i1 %11, label %12, label %207

12:                                               ; preds = %8
  %13 = load ptr, ptr %2, align 8, !tbaa !17
  %14 = load i8, ptr %13, align 1, !tbaa !20
  %15 = zext i8 %14 to i32
  %16 = icmp eq i32 %15, 105
  br i1 %16, label %17, label %36

17:                                               ; preds = %12
  %18 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 3
  %19 = load i32, ptr %18, align 8
  %20 = icmp sge i32 %19, 0
  br i1 %20, label %28, label %21

21:                                               ; preds = %17
  %22 = add i32 %19, 8
  store i32 %22, ptr %18, align 8
  %23 = icmp sle i32 %22, 0
  br i1 %23, label %24, label %28

24:                                               ; preds = %21
  %25 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 1
  %26 = load ptr, ptr %25, align 8
  %27 = getelementptr inbounds i8, ptr %26, i32 %19
  br label %32

28:                                               ; preds = %21, %17
  %29 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %30 = load ptr, ptr %29, align 8
  %31 = getelementptr inbounds i8, ptr %30, i64 8
  store ptr %31, ptr %29, align 8
  br label %32

32:                                               ; preds = %28, %24
  %33 = phi ptr [ %27, %24 ], [ %30, %28 ]
  %34 = load i32, ptr %33, align 8, !tbaa !5
  %35 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %34)
  br label %36

36:                                               ; preds = %32, %12
  %37 = load ptr, ptr %2, align 8, !tbaa !17
  %38 = load i8, ptr %37, align 1, !tbaa !20
  %39 = zext i8 %38 to i32
  %40 = icmp eq i32 %39, 100
  br i1 %40, label %41, label %60

41:                                               ; preds = %36
  %42 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 4
  %43 = load i32, ptr %42, align 4
  %44 = icmp sge i32 %43, 0
  br i1 %44, label %52, label %45

45:                                               ; preds = %41
  %46 = add i32 %43, 16
  store i32 %46, ptr %42, align 4
  %47 = icmp sle i32 %46, 0
  br i1 %47, label %48, label %52

48:                                               ; preds = %45
  %49 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 2
  %50 = load ptr, ptr %49, align 8
  %51 = getelementptr inbounds i8, ptr %50, i32 %43
  br label %56

52:                                               ; preds = %45, %41
  %53 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %54 = load ptr, ptr %53, align 8
  %55 = getelementptr inbounds i8, ptr %54, i64 8
  store ptr %55, ptr %53, align 8
  br label %56

56:                                               ; preds = %52, %48
  %57 = phi ptr [ %51, %48 ], [ %54, %52 ]
  %58 = load double, ptr %57, align 8, !tbaa !21
  %59 = call i32 (ptr, ...) @printf(ptr noundef @.str.6, double noundef %58)
  br label %60

60:                                               ; preds = %56, %36
  %61 = load ptr, ptr %2, align 8, !tbaa !17
  %62 = load i8, ptr %61, align 1, !tbaa !20
  %63 = zext i8 %62 to i32
  %64 = icmp eq i32 %63, 113
  br i1 %64, label %65, label %86

65:                                               ; preds = %60
  %66 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 4
  %67 = load i32, ptr %66, align 4
  %68 = icmp sge i32 %67, 0
  br i1 %68, label %76, label %69

69:                                               ; preds = %65
  %70 = add i32 %67, 16
  store i32 %70, ptr %66, align 4
  %71 = icmp sle i32 %70, 0
  br i1 %71, label %72, label %76

72:                                               ; preds = %69
  %73 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 2
  %74 = load ptr, ptr %73, align 8
  %75 = getelementptr inbounds i8, ptr %74, i32 %67
  br label %82

76:                                               ; preds = %69, %65
  %77 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %78 = load ptr, ptr %77, align 8
  %79 = getelementptr inbounds i8, ptr %78, i32 15
  %80 = call ptr @llvm.ptrmask.p0.i64(ptr %79, i64 -16)
  %81 = getelementptr inbounds i8, ptr %80, i64 16
  store ptr %81, ptr %77, align 8
  br label %82

82:                                               ; preds = %76, %72
  %83 = phi ptr [ %75, %72 ], [ %80, %76 ]
  %84 = load fp128, ptr %83, align 16, !tbaa !23
  %85 = call i32 (ptr, ...) @printf(ptr noundef @.str.7, fp128 noundef %84)
  br label %86

86:                                               ; preds = %82, %60
  %87 = load ptr, ptr %2, align 8, !tbaa !17
  %88 = load i8, ptr %87, align 1, !tbaa !20
  %89 = zext i8 %88 to i32
  %90 = icmp eq i32 %89, 119
  br i1 %90, label %91, label %116

91:                                               ; preds = %86
  %92 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 3
  %93 = load i32, ptr %92, align 8
  %94 = icmp sge i32 %93, 0
  br i1 %94, label %104, label %95

95:                                               ; preds = %91
  %96 = add i32 %93, 15
  %97 = and i32 %96, -16
  %98 = add i32 %97, 16
  store i32 %98, ptr %92, align 8
  %99 = icmp sle i32 %98, 0
  br i1 %99, label %100, label %104

100:                                              ; preds = %95
  %101 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 1
  %102 = load ptr, ptr %101, align 8
  %103 = getelementptr inbounds i8, ptr %102, i32 %97
  br label %110

104:                                              ; preds = %95, %91
  %105 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %106 = load ptr, ptr %105, align 8
  %107 = getelementptr inbounds i8, ptr %106, i32 15
  %108 = call ptr @llvm.ptrmask.p0.i64(ptr %107, i64 -16)
  %109 = getelementptr inbounds i8, ptr %108, i64 16
  store ptr %109, ptr %105, align 8
  br label %110

110:                                              ; preds = %104, %100
  %111 = phi ptr [ %103, %100 ], [ %108, %104 ]
  %112 = load i128, ptr %111, align 8, !tbaa !11
  %113 = ashr i128 %112, 64
  %114 = trunc i128 %113 to i64
  %115 = call i32 (ptr, ...) @printf(ptr noundef @.str.8, i64 noundef %114)
  br label %116

116:                                              ; preds = %110, %86
  %117 = load ptr, ptr %2, align 8, !tbaa !17
  %118 = load i8, ptr %117, align 1, !tbaa !20
  %119 = zext i8 %118 to i32
  %120 = icmp eq i32 %119, 112
  br i1 %120, label %121, label %151

121:                                              ; preds = %116
  call void @llvm.lifetime.start.p0(ptr %4) #9
  %122 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 4
  %123 = load i32, ptr %122, align 4
  %124 = icmp sge i32 %123, 0
  br i1 %124, label %141, label %125

125:                                              ; preds = %121
  %126 = add i32 %123, 48
  store i32 %126, ptr %122, align 4
  %127 = icmp sle i32 %126, 0
  br i1 %127, label %128, label %141

128:                                              ; preds = %125
  %129 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 2
  %130 = load ptr, ptr %129, align 8
  %131 = getelementptr inbounds i8, ptr %130, i32 %123
  %132 = getelementptr inbounds i8, ptr %131, i64 0
  %133 = getelementptr inbounds [3 x float], ptr %5, i64 0, i64 0
  %134 = load float, ptr %132, align 16
  store float %134, ptr %133, align 4
  %135 = getelementptr inbounds i8, ptr %131, i64 16
  %136 = getelementptr inbounds [3 x float], ptr %5, i64 0, i64 1
  %137 = load float, ptr %135, align 16
  store float %137, ptr %136, align 4
  %138 = getelementptr inbounds i8, ptr %131, i64 32
  %139 = getelementptr inbounds [3 x float], ptr %5, i64 0, i64 2
  %140 = load float, ptr %138, align 16
  store float %140, ptr %139, align 4
  br label %145

141:                                              ; preds = %125, %121
  %142 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %143 = load ptr, ptr %142, align 8
  %144 = getelementptr inbounds i8, ptr %143, i64 16
  store ptr %144, ptr %142, align 8
  br label %145

145:                                              ; preds = %141, %128
  %146 = phi ptr [ %5, %128 ], [ %143, %141 ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %4, ptr align 4 %146, i64 12, i1 false), !tbaa.struct !25
  %147 = getelementptr inbounds nuw %struct.Point, ptr %4, i32 0, i32 2
  %148 = load float, ptr %147, align 4, !tbaa !28
  %149 = fpext float %148 to double
  %150 = call i32 (ptr, ...) @printf(ptr noundef @.str.6, double noundef %149)
  call void @llvm.lifetime.end.p0(ptr %4) #9
  br label %151

151:                                              ; preds = %145, %116
  %152 = load ptr, ptr %2, align 8, !tbaa !17
  %153 = load i8, ptr %152, align 1, !tbaa !20
  %154 = zext i8 %153 to i32
  %155 = icmp eq i32 %154, 116
  br i1 %155, label %156, label %176

156:                                              ; preds = %151
  call void @llvm.lifetime.start.p0(ptr %6) #9
  %157 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 3
  %158 = load i32, ptr %157, align 8
  %159 = icmp sge i32 %158, 0
  br i1 %159, label %167, label %160

160:                                              ; preds = %156
  %161 = add i32 %158, 16
  store i32 %161, ptr %157, align 8
  %162 = icmp sle i32 %161, 0
  br i1 %162, label %163, label %167

163:                                              ; preds = %160
  %164 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 1
  %165 = load ptr, ptr %164, align 8
  %166 = getelementptr inbounds i8, ptr %165, i32 %158
  br label %171

167:                                              ; preds = %160, %156
  %168 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %169 = load ptr, ptr %168, align 8
  %170 = getelementptr inbounds i8, ptr %169, i64 16
  store ptr %170, ptr %168, align 8
  br label %171

171:                                              ; preds = %167, %163
  %172 = phi ptr [ %166, %163 ], [ %169, %167 ]
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %6, ptr align 8 %172, i64 16, i1 false), !tbaa.struct !30
  %173 = getelementptr inbounds nuw %struct.Pair, ptr %6, i32 0, i32 1
  %174 = load i64, ptr %173, align 8, !tbaa !31
  %175 = call i32 (ptr, ...) @printf(ptr noundef @.str.8, i64 noundef %174)
  call void @llvm.lifetime.end.p0(ptr %6) #9
  br label %176

176:                                              ; preds = %171, %151
  %177 = load ptr, ptr %2, align 8, !tbaa !17
  %178 = load i8, ptr %177, align 1, !tbaa !20
  %179 = zext i8 %178 to i32
  %180 = icmp eq i32 %179, 108
  br i1 %180, label %181, label %203

181:                                              ; preds = %176
  call void @llvm.lifetime.start.p0(ptr %7) #9
  %182 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 3
  %183 = load i32, ptr %182, align 8
  %184 = icmp sge i32 %183, 0
  br i1 %184, label %192, label %185

185:                                              ; preds = %181
  %186 = add i32 %183, 8
  store i32 %186, ptr %182, align 8
  %187 = icmp sle i32 %186, 0
  br i1 %187, label %188, label %192

188:                                              ; preds = %185
  %189 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 1
  %190 = load ptr, ptr %189, align 8
  %191 = getelementptr inbounds i8, ptr %190, i32 %183
  br label %196

192:                                              ; preds = %185, %181
  %193 = getelementptr inbounds nuw %struct.__va_list, ptr %3, i32 0, i32 0
  %194 = load ptr, ptr %193, align 8
  %195 = getelementptr inbounds i8, ptr %194, i64 8
  store ptr %195, ptr %193, align 8
  br label %196

196:                                              ; preds = %192, %188
  %197 = phi ptr [ %191, %188 ], [ %194, %192 ]
  %198 = load ptr, ptr %197, align 8
  call void @llvm.memcpy.p0.p0.i64(ptr align 8 %7, ptr align 8 %198, i64 40, i1 false), !tbaa.struct !33
  %199 = getelementptr inbounds nuw %struct.Large, ptr %7, i32 0, i32 0
  %200 = getelementptr inbounds [5 x i64], ptr %199, i64 0, i64 4
  %201 = load i64, ptr %200, align 8, !tbaa !9
  %202 = call i32 (ptr, ...) @printf(ptr noundef @.str.8, i64 noundef %201)
  call void @llvm.lifetime.end.p0(ptr %7) #9
  br label %203

203:                                              ; preds = %196, %176
  br label %204

204:                                              ; preds = %203
  %205 = load ptr, ptr %2, align 8, !tbaa !17
  %206 = getelementptr inbounds nuw i8, ptr %205, i32 1
  store ptr %206, ptr %2, align 8, !tbaa !17
  br label %8, !llvm.loop !34

207:                                              ; preds = %8
  call void @llvm.va_end.p0(ptr %3)
  %208 = call i32 @puts(ptr noundef @.str.9)
  call void @llvm.lifetime.end.p0(ptr %3) #9
  ret void
}

; Function Attrs: nounwind willreturn memory(none)
declare [2 x i64] @lldiv(i64 noundef, i64 noundef) #4

declare i32 @printf(ptr noundef, ...) #5

; Function Attrs: nounwind
declare { double, double } @csqrt([2 x double] noundef alignstack(8)) #6

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #2

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_start.p0(ptr) #7

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare ptr @llvm.ptrmask.p0.i64(ptr, i64) #8

; Function Attrs: nocallback nofree nosync nounwind willreturn
declare void @llvm.va_end.p0(ptr) #7

declare i32 @puts(ptr noundef) #5

attributes #0 = { noinline nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #1 = { nounwind uwtable "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #4 = { nounwind willreturn memory(none) "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #5 = { "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #6 = { nounwind "frame-pointer"="non-leaf-no-reserve" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="generic" "target-features"="+fp-armv8,+neon,+outline-atomics,+v8a,-fmv" }
attributes #7 = { nocallback nofree nosync nounwind willreturn }
attributes #8 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #9 = { nounwind }
attributes #10 = { nounwind willreturn memory(none) }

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
!9 = !{!10, !10, i64 0}
!10 = !{!"long", !7, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"__int128", !7, i64 0}
!13 = !{!14, !15, i64 0}
!14 = !{!"", !15, i64 0, !15, i64 8}
!15 = !{!"long long", !7, i64 0}
!16 = !{!14, !15, i64 8}
!17 = !{!18, !18, i64 0}
!18 = !{!"p1 omnipotent char", !19, i64 0}
!19 = !{!"any pointer", !7, i64 0}
!20 = !{!7, !7, i64 0}
!21 = !{!22, !22, i64 0}
!22 = !{!"double", !7, i64 0}
!23 = !{!24, !24, i64 0}
!24 = !{!"long double", !7, i64 0}
!25 = !{i64 0, i64 4, !26, i64 4, i64 4, !26, i64 8, i64 4, !26}
!26 = !{!27, !27, i64 0}
!27 = !{!"float", !7, i64 0}
!28 = !{!29, !27, i64 8}
!29 = !{!"", !27, i64 0, !27, i64 4, !27, i64 8}
!30 = !{i64 0, i64 8, !9, i64 8, i64 8, !9}
!31 = !{!32, !10, i64 8}
!32 = !{!"", !10, i64 0, !10, i64 8}
!33 = !{i64 0, i64 40, !20}
!34 = distinct !{!34, !35}
!35 = !{!"llvm.loop.mustprogress"}
