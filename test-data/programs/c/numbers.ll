source_filename = "numbers.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.anon.0 = type { ptr, ptr }

@.str = private unnamed_addr constant [16 x i8] c"%lu %lu %ld %g\0A\00", align 1
@.str.1 = private unnamed_addr constant [13 x i8] c"%ld %ld %lu\0A\00", align 1
@.str.2 = private unnamed_addr constant [17 x i8] c"%ld %ld %ld %ld\0A\00", align 1
@.str.3 = private unnamed_addr constant [13 x i8] c"%d %u %s %d\0A\00", align 1
@entries = internal global [2 x %struct.anon.0] [%struct.anon.0 { ptr @.str.12, ptr getelementptr (i8, ptr @table, i64 2) }, %struct.anon.0 { ptr @.str.13, ptr getelementptr (i8, ptr @table, i64 10) }], align 16
@.str.4 = private unnamed_addr constant [13 x i8] c"%d %d %d %x\0A\00", align 1
@counter = internal global i32 5, align 4
@total = internal global float 1.000000e+00, align 4
@.str.5 = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@.str.6 = private unnamed_addr constant [8 x i8] c" %d %g\0A\00", align 1
@.str.7 = private unnamed_addr constant [17 x i8] c"%d%d%d %g %g %g\0A\00", align 1
@.str.8 = private unnamed_addr constant [62 x i8] c"[%5d|%-5d|%05d|%+.3d|%#x|%hhd|%*s|%.2s|%c|%e|%8.3f|%g|%g|%%]\0A\00", align 1
@.str.9 = private unnamed_addr constant [3 x i8] c"ab\00", align 1
@.str.10 = private unnamed_addr constant [4 x i8] c"xyz\00", align 1
@fields = internal global { i8, i8, i8, i8 } { i8 29, i8 46, i8 34, i8 0 }, align 4
@.str.12 = private unnamed_addr constant [7 x i8] c"second\00", align 1
@table = internal global [6 x i16] [i16 1, i16 -2, i16 3, i16 0, i16 0, i16 0], align 2
@.str.13 = private unnamed_addr constant [5 x i8] c"last\00", align 1

define dso_local i32 @main(i32 noundef %0, ptr noundef %1) #0 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i128, align 16
  %7 = alloca i64, align 8
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  %10 = alloca ptr, align 8
  %11 = alloca i64, align 8
  %12 = alloca i32, align 4
  %13 = alloca i32, align 4
  %14 = alloca i8, align 1
  %15 = alloca i32, align 4
  %16 = alloca i32, align 4
  store i32 0, ptr %3, align 4
  store i32 %0, ptr %4, align 4
  store ptr %1, ptr %5, align 8
  %17 = load i32, ptr %4, align 4
  %18 = sext i32 %17 to i128
  %19 = shl i128 %18, 100
  %20 = add i128 %19, 12345
  store i128 %20, ptr %6, align 16
  %21 = load i32, ptr %4, align 4
  %22 = sub nsw i32 0, %21
  %23 = sext i32 %22 to i37
  %24 = mul nsw i37 %23, 68719476735
  %25 = sext i37 %24 to i64
  store i64 %25, ptr %7, align 8
  store i32 8, ptr %9, align 4
  %26 = load i32, ptr %4, align 4
  %27 = add nsw i32 %26, 3
  %28 = zext i32 %27 to i64
  %29 = call ptr @llvm.stacksave.p0()
  store ptr %29, ptr %10, align 8
  %30 = alloca i64, i64 %28, align 16
  store i64 %28, ptr %11, align 8
  store i32 0, ptr %12, align 4
  br label %31

31:
  %32 = load i32, ptr %12, align 4
  %33 = load i32, ptr %4, align 4
  %34 = add nsw i32 %33, 3
  %35 = icmp slt i32 %32, %34
  br i1 %35, label %36, label %53

36:
  %37 = load i32, ptr %12, align 4
  %38 = sub nsw i32 %37, 1
  %39 = sext i32 %38 to i64
  %40 = call i32 @classify(i64 noundef %39)
  %41 = load i32, ptr %12, align 4
  %42 = sext i32 %41 to i64
  %43 = shl i64 %42, 40
  %44 = call i32 @classify(i64 noundef %43)
  %45 = add nsw i32 %40, %44
  %46 = sext i32 %45 to i64
  %47 = load i32, ptr %12, align 4
  %48 = sext i32 %47 to i64
  %49 = getelementptr inbounds i64, ptr %30, i64 %48
  store i64 %46, ptr %49, align 8
  br label %50

50:
  %51 = load i32, ptr %12, align 4
  %52 = add nsw i32 %51, 1
  store i32 %52, ptr %12, align 4
  br label %31, !llvm.loop !5

53:
  %54 = load i128, ptr %6, align 16
  %55 = udiv i128 %54, 1000003
  %56 = trunc i128 %55 to i64
  %57 = load i128, ptr %6, align 16
  %58 = urem i128 %57, 77777
  %59 = trunc i128 %58 to i64
  %60 = load i128, ptr %6, align 16
  %61 = sub i128 0, %60
  %62 = load i128, ptr %6, align 16
  %63 = udiv i128 %61, %62
  %64 = trunc i128 %63 to i64
  %65 = load i128, ptr %6, align 16
  %66 = uitofp i128 %65 to double
  %67 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %56, i64 noundef %59, i64 noundef %64, double noundef %66)
  %68 = load i64, ptr %7, align 8
  %69 = trunc i64 %68 to i37
  %70 = sdiv i37 %69, 3
  %71 = sext i37 %70 to i64
  %72 = load i64, ptr %7, align 8
  %73 = trunc i64 %72 to i37
  %74 = ashr i37 %73, 30
  %75 = sext i37 %74 to i64
  %76 = load i32, ptr %4, align 4
  %77 = sitofp i32 %76 to double
  %78 = fmul double 1.000000e+30, %77
  %79 = fptoui double %78 to i128
  %80 = lshr i128 %79, 64
  %81 = trunc i128 %80 to i64
  %82 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i64 noundef %71, i64 noundef %75, i64 noundef %81)
  %83 = getelementptr inbounds i64, ptr %30, i64 0
  %84 = load i64, ptr %83, align 16
  %85 = getelementptr inbounds i64, ptr %30, i64 1
  %86 = load i64, ptr %85, align 8
  %87 = getelementptr inbounds i64, ptr %30, i64 2
  %88 = load i64, ptr %87, align 16
  %89 = getelementptr inbounds i64, ptr %30, i64 3
  %90 = load i64, ptr %89, align 8
  %91 = call i32 (ptr, ...) @printf(ptr noundef @.str.2, i64 noundef %84, i64 noundef %86, i64 noundef %88, i64 noundef %90)
  %92 = load i32, ptr @fields, align 4
  %93 = shl i32 %92, 27
  %94 = ashr i32 %93, 27
  %95 = sub nsw i32 %94, 14
  %96 = load i32, ptr @fields, align 4
  %97 = and i32 %95, 31
  %98 = and i32 %96, -32
  %99 = or i32 %98, %97
  store i32 %99, ptr @fields, align 4
  %100 = shl i32 %97, 27
  %101 = ashr i32 %100, 27
  %102 = load i32, ptr @fields, align 4
  %103 = lshr i32 %102, 5
  %104 = and i32 %103, 524287
  %105 = mul nsw i32 %104, 9
  %106 = load i32, ptr @fields, align 4
  %107 = and i32 %105, 524287
  %108 = shl i32 %107, 5
  %109 = and i32 %106, -16777185
  %110 = or i32 %109, %108
  store i32 %110, ptr @fields, align 4
  %111 = load i32, ptr @fields, align 4
  %112 = shl i32 %111, 27
  %113 = ashr i32 %112, 27
  %114 = load i32, ptr @fields, align 4
  %115 = lshr i32 %114, 5
  %116 = and i32 %115, 524287
  %117 = load i32, ptr %4, align 4
  %118 = sext i32 %117 to i64
  %119 = getelementptr inbounds [2 x %struct.anon.0], ptr @entries, i64 0, i64 %118
  %120 = getelementptr inbounds nuw %struct.anon.0, ptr %119, i32 0, i32 0
  %121 = load ptr, ptr %120, align 16
  %122 = load ptr, ptr getelementptr inbounds nuw (%struct.anon.0, ptr @entries, i32 0, i32 1), align 8
  %123 = load i16, ptr %122, align 2
  %124 = sext i16 %123 to i32
  %125 = call i32 (ptr, ...) @printf(ptr noundef @.str.3, i32 noundef %113, i32 noundef %116, ptr noundef %121, i32 noundef %124)
  %126 = load i32, ptr %4, align 4
  %127 = shl i32 %126, 30
  %128 = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %127, i32 2)
  %129 = extractvalue { i32, i1 } %128, 1
  %130 = extractvalue { i32, i1 } %128, 0
  store i32 %130, ptr %8, align 4
  %131 = zext i1 %129 to i32
  %132 = load i32, ptr %4, align 4
  %133 = call i32 @llvm.ctlz.i32(i32 %132, i1 true)
  %134 = load i32, ptr %4, align 4
  %135 = sub nsw i32 0, %134
  %136 = sext i32 %135 to i64
  %137 = call i64 @llvm.ctpop.i64(i64 %136)
  %138 = trunc i64 %137 to i32
  %139 = load i32, ptr %4, align 4
  %140 = call i32 @llvm.bswap.i32(i32 %139)
  %141 = call i32 (ptr, ...) @printf(ptr noundef @.str.4, i32 noundef %131, i32 noundef %133, i32 noundef %138, i32 noundef %140)
  %142 = atomicrmw add ptr @counter, i32 3 seq_cst, align 4
  %143 = add i32 %142, 3
  %144 = load atomic float, ptr @total seq_cst, align 4
  br label %145

145:
  %146 = phi float [ %144, %53 ], [ %153, %145 ]
  %147 = fadd float %146, 5.000000e-01
  %148 = bitcast float %146 to i32
  %149 = bitcast float %147 to i32
  %150 = cmpxchg ptr @total, i32 %148, i32 %149 seq_cst seq_cst, align 4
  %151 = extractvalue { i32, i1 } %150, 0
  %152 = extractvalue { i32, i1 } %150, 1
  %153 = bitcast i32 %151 to float
  br i1 %152, label %154, label %145

154:
  store i32 11, ptr %13, align 4
  %155 = load i32, ptr %9, align 4
  %156 = load i32, ptr %13, align 4
  %157 = cmpxchg ptr @counter, i32 %155, i32 %156 seq_cst seq_cst, align 4
  %158 = extractvalue { i32, i1 } %157, 0
  %159 = extractvalue { i32, i1 } %157, 1
  br i1 %159, label %161, label %160

160:
  store i32 %158, ptr %9, align 4
  br label %161

161:
  %162 = zext i1 %159 to i8
  store i8 %162, ptr %14, align 1
  %163 = load i8, ptr %14, align 1
  %164 = trunc i8 %163 to i1
  %165 = zext i1 %164 to i32
  %166 = call i32 (ptr, ...) @printf(ptr noundef @.str.5, i32 noundef %165)
  store i32 4, ptr %15, align 4
  %167 = load i32, ptr %15, align 4
  %168 = atomicrmw or ptr @counter, i32 %167 seq_cst, align 4
  store i32 %168, ptr %16, align 4
  %169 = load i32, ptr %16, align 4
  %170 = load atomic i32, ptr @counter seq_cst, align 4
  %171 = add nsw i32 %169, %170
  %172 = load atomic float, ptr @total seq_cst, align 4
  %173 = fpext float %172 to double
  %174 = call i32 (ptr, ...) @printf(ptr noundef @.str.6, i32 noundef %171, double noundef %173)
  %175 = load i32, ptr %4, align 4
  %176 = sitofp i32 %175 to float
  %177 = fmul float %176, 0x7FF8000000000000
  %178 = call i1 @llvm.is.fpclass.f32(float %177, i32 3)
  %179 = xor i1 %178, true
  %180 = xor i1 %179, true
  %181 = zext i1 %180 to i32
  %182 = load i32, ptr %4, align 4
  %183 = sitofp i32 %182 to double
  %184 = fmul double %183, 1.000000e+308
  %185 = call double @llvm.fabs.f64(double %184) #6
  %186 = fcmp oeq double %185, 0x7FF0000000000000
  %187 = bitcast double %184 to i64
  %188 = icmp slt i64 %187, 0
  %189 = select i1 %188, i32 -1, i32 1
  %190 = select i1 %186, i32 %189, i32 0
  %191 = icmp ne i32 %190, 0
  %192 = xor i1 %191, true
  %193 = xor i1 %192, true
  %194 = zext i1 %193 to i32
  %195 = load i32, ptr %4, align 4
  %196 = sitofp i32 %195 to double
  %197 = fmul double %196, 9.999880e-321
  %198 = call i1 @llvm.is.fpclass.f64(double %197, i32 264)
  %199 = zext i1 %198 to i32
  %200 = load i32, ptr %4, align 4
  %201 = add nsw i32 %200, 1
  %202 = sitofp i32 %201 to double
  %203 = call double @fmod(double noundef 7.500000e+00, double noundef %202) #7
  %204 = load i32, ptr %4, align 4
  %205 = sitofp i32 %204 to double
  %206 = fmul double -1.500000e+00, %205
  %207 = call double @llvm.floor.f64(double %206)
  %208 = load i32, ptr %4, align 4
  %209 = add nsw i32 %208, 1
  %210 = sitofp i32 %209 to double
  %211 = call double @sqrt(double noundef %210) #7
  %212 = call i32 (ptr, ...) @printf(ptr noundef @.str.7, i32 noundef %181, i32 noundef %194, i32 noundef %199, double noundef %203, double noundef %207, double noundef %211)
  %213 = call i32 (ptr, ...) @printf(ptr noundef @.str.8, i32 noundef 42, i32 noundef 42, i32 noundef -42, i32 noundef 7, i32 noundef 255, i32 noundef 300, i32 noundef 4, ptr noundef @.str.9, ptr noundef @.str.10, i32 noundef 113, double noundef 0x40C81CD6C8B43958, double noundef -2.000500e+00, double noundef 1.000000e-05, double noundef 1.000000e+06)
  %214 = load ptr, ptr %10, align 8
  call void @llvm.stackrestore.p0(ptr %214)
  %215 = load i32, ptr %3, align 4
  ret i32 %215
}

declare ptr @llvm.stacksave.p0() #1

define internal i32 @classify(i64 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca i64, align 8
  store i64 %0, ptr %3, align 8
  %4 = load i64, ptr %3, align 8
  switch i64 %4, label %9 [
    i64 -1, label %5
    i64 1, label %6
    i64 2, label %6
    i64 3, label %6
    i64 4, label %7
    i64 1099511627776, label %8
  ]

5:
  store i32 10, ptr %2, align 4
  br label %10

6:
  store i32 20, ptr %2, align 4
  br label %10

7:
  store i32 30, ptr %2, align 4
  br label %10

8:
  store i32 40, ptr %2, align 4
  br label %10

9:
  store i32 50, ptr %2, align 4
  br label %10

10:
  %11 = load i32, ptr %2, align 4
  ret i32 %11
}

declare i32 @printf(ptr noundef, ...) #2

declare { i32, i1 } @llvm.smul.with.overflow.i32(i32, i32) #3

declare i32 @llvm.ctlz.i32(i32, i1 immarg) #4

declare i64 @llvm.ctpop.i64(i64) #3

declare i32 @llvm.bswap.i32(i32) #3

declare i1 @llvm.is.fpclass.f32(float, i32 immarg) #3

declare double @llvm.fabs.f64(double) #3

declare i1 @llvm.is.fpclass.f64(double, i32 immarg) #3

declare double @fmod(double noundef, double noundef) #5

declare double @llvm.floor.f64(double) #3

declare double @sqrt(double noundef) #5

declare void @llvm.stackrestore.p0(ptr) #1

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn }
attributes #2 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #5 = { nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #6 = { memory(none) }
attributes #7 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3, !4}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = distinct !{!5, !6}
!6 = !{!"llvm.loop.mustprogress"}
