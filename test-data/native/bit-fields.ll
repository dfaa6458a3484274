; ModuleID = 'bit-fields.c'
source_filename = "bit-fields.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@run = dso_local global { i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8, i8 } { i8 -5, i8 -1, i8 -1, i8 -1, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 0, i8 3, i8 -64, i8 -2, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 -1, i8 39, i8 0, i8 0, i8 0, i8 0 }, align 1
@.str = private unnamed_addr constant [31 x i8] c"%d %u %lld %d %llx %llx %u %d\0A\00", align 1

; Function Attrs: noinline nounwind uwtable
define dso_local i32 @main() #0 {
  %1 = alloca i32, align 4
  %2 = alloca i32, align 4
  store i32 0, ptr %1, align 4
  call void @show()
  store i32 0, ptr %2, align 4
  br label %3

3:                                                ; preds = %118, %0
  %4 = load i32, ptr %2, align 4
  %5 = icmp slt i32 %4, 5
  br i1 %5, label %6, label %121

6:                                                ; preds = %3
  %7 = load i280, ptr @run, align 1
  %8 = shl i280 %7, 251
  %9 = ashr i280 %8, 251
  %10 = trunc i280 %9 to i32
  %11 = mul nsw i32 %10, -3
  %12 = zext i32 %11 to i280
  %13 = load i280, ptr @run, align 1
  %14 = and i280 %12, 536870911
  %15 = and i280 %13, -536870912
  %16 = or i280 %15, %14
  store i280 %16, ptr @run, align 1
  %17 = shl i280 %14, 251
  %18 = ashr i280 %17, 251
  %19 = trunc i280 %18 to i32
  %20 = load i280, ptr @run, align 1
  %21 = lshr i280 %20, 29
  %22 = and i280 %21, 1073741823
  %23 = trunc i280 %22 to i32
  %24 = sub nsw i32 %23, 5
  %25 = zext i32 %24 to i280
  %26 = load i280, ptr @run, align 1
  %27 = and i280 %25, 1073741823
  %28 = shl i280 %27, 29
  %29 = and i280 %26, -576460751766552577
  %30 = or i280 %29, %28
  store i280 %30, ptr @run, align 1
  %31 = trunc i280 %27 to i32
  %32 = load i280, ptr @run, align 1
  %33 = shl i280 %32, 158
  %34 = ashr i280 %33, 217
  %35 = trunc i280 %34 to i64
  %36 = sdiv i64 %35, -7
  %37 = load i32, ptr %2, align 4
  %38 = sext i32 %37 to i64
  %39 = add nsw i64 %36, %38
  %40 = zext i64 %39 to i280
  %41 = load i280, ptr @run, align 1
  %42 = and i280 %40, 9223372036854775807
  %43 = shl i280 %42, 59
  %44 = and i280 %41, -5316911983139663491038767488817954817
  %45 = or i280 %44, %43
  store i280 %45, ptr @run, align 1
  %46 = shl i280 %42, 217
  %47 = ashr i280 %46, 217
  %48 = trunc i280 %47 to i64
  %49 = load i280, ptr @run, align 1
  %50 = shl i280 %49, 145
  %51 = ashr i280 %50, 267
  %52 = trunc i280 %51 to i32
  %53 = sdiv i32 %52, -3
  %54 = zext i32 %53 to i280
  %55 = load i280, ptr @run, align 1
  %56 = and i280 %54, 8191
  %57 = shl i280 %56, 122
  %58 = and i280 %55, -43550826053896983659820334523025209688065
  %59 = or i280 %58, %57
  store i280 %59, ptr @run, align 1
  %60 = shl i280 %56, 267
  %61 = ashr i280 %60, 267
  %62 = trunc i280 %61 to i32
  %63 = load i280, ptr @run, align 1
  %64 = shl i280 %63, 45
  %65 = ashr i280 %64, 180
  %66 = trunc i280 %65 to i128
  %67 = mul nsw i128 %66, -100003
  %68 = load i32, ptr %2, align 4
  %69 = sext i32 %68 to i128
  %70 = sub nsw i128 %67, %69
  %71 = zext i128 %70 to i280
  %72 = load i280, ptr @run, align 1
  %73 = and i280 %71, 1267650600228229401496703205375
  %74 = shl i280 %73, 135
  %75 = and i280 %72, -55213970774324510299478046898172647476642991654039780491548927459328001
  %76 = or i280 %75, %74
  store i280 %76, ptr @run, align 1
  %77 = shl i280 %73, 180
  %78 = ashr i280 %77, 180
  %79 = trunc i280 %78 to i128
  %80 = load i280, ptr @run, align 1
  %81 = lshr i280 %80, 235
  %82 = and i280 %81, 127
  %83 = trunc i280 %82 to i32
  %84 = add nsw i32 %83, 50
  %85 = zext i32 %84 to i280
  %86 = load i280, ptr @run, align 1
  %87 = and i280 %85, 127
  %88 = shl i280 %87, 235
  %89 = and i280 %86, -7012174288339212808033711956073457859690326715725112740045124611380084737
  %90 = or i280 %89, %88
  store i280 %90, ptr @run, align 1
  %91 = trunc i280 %87 to i32
  %92 = load i32, ptr %2, align 4
  %93 = and i32 %92, 1
  %94 = icmp ne i32 %93, 0
  br i1 %94, label %95, label %101

95:                                               ; preds = %6
  %96 = load i280, ptr @run, align 1
  %97 = shl i280 %96, 7
  %98 = ashr i280 %97, 249
  %99 = trunc i280 %98 to i32
  %100 = sub nsw i32 0, %99
  br label %107

101:                                              ; preds = %6
  %102 = load i280, ptr @run, align 1
  %103 = shl i280 %102, 7
  %104 = ashr i280 %103, 249
  %105 = trunc i280 %104 to i32
  %106 = mul nsw i32 %105, 11
  br label %107

107:                                              ; preds = %101, %95
  %108 = phi i32 [ %100, %95 ], [ %106, %101 ]
  %109 = zext i32 %108 to i280
  %110 = load i280, ptr @run, align 1
  %111 = and i280 %109, 2147483647
  %112 = shl i280 %111, 242
  %113 = and i280 %110, -15177100713446120107444758828725551455172129366784904422277308618598764922995212289
  %114 = or i280 %113, %112
  store i280 %114, ptr @run, align 1
  %115 = shl i280 %111, 249
  %116 = ashr i280 %115, 249
  %117 = trunc i280 %116 to i32
  call void @show()
  br label %118

118:                                              ; preds = %107
  %119 = load i32, ptr %2, align 4
  %120 = add nsw i32 %119, 1
  store i32 %120, ptr %2, align 4
  br label %3, !llvm.loop !6

121:                                              ; preds = %3
  %122 = load i32, ptr %1, align 4
  ret i32 %122
}

; Function Attrs: noinline nounwind uwtable
define internal void @show() #0 {
  %1 = load i280, ptr @run, align 1
  %2 = shl i280 %1, 251
  %3 = ashr i280 %2, 251
  %4 = trunc i280 %3 to i32
  %5 = load i280, ptr @run, align 1
  %6 = lshr i280 %5, 29
  %7 = and i280 %6, 1073741823
  %8 = trunc i280 %7 to i32
  %9 = load i280, ptr @run, align 1
  %10 = shl i280 %9, 158
  %11 = ashr i280 %10, 217
  %12 = trunc i280 %11 to i64
  %13 = load i280, ptr @run, align 1
  %14 = shl i280 %13, 145
  %15 = ashr i280 %14, 267
  %16 = trunc i280 %15 to i32
  %17 = load i280, ptr @run, align 1
  %18 = shl i280 %17, 45
  %19 = ashr i280 %18, 180
  %20 = trunc i280 %19 to i128
  %21 = ashr i128 %20, 64
  %22 = trunc i128 %21 to i64
  %23 = load i280, ptr @run, align 1
  %24 = shl i280 %23, 45
  %25 = ashr i280 %24, 180
  %26 = trunc i280 %25 to i128
  %27 = trunc i128 %26 to i64
  %28 = load i280, ptr @run, align 1
  %29 = lshr i280 %28, 235
  %30 = and i280 %29, 127
  %31 = trunc i280 %30 to i32
  %32 = load i280, ptr @run, align 1
  %33 = shl i280 %32, 7
  %34 = ashr i280 %33, 249
  %35 = trunc i280 %34 to i32
  %36 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %4, i32 noundef %8, i64 noundef %12, i32 noundef %16, i64 noundef %22, i64 noundef %27, i32 noundef %31, i32 noundef %35)
  ret void
}

declare i32 @printf(ptr noundef, ...) #1

attributes #0 = { noinline nounwind uwtable "frame-pointer"="all" "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.module.flags = !{!0, !1, !2, !3, !4}
!llvm.ident = !{!5}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = !{i32 7, !"frame-pointer", i32 2}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!6 = distinct !{!6, !7}
!7 = !{!"llvm.loop.mustprogress"}
