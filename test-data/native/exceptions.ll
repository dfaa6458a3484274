source_filename = "exceptions.cpp"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Noisy = type { i32 }
%"class.std::__exception_ptr::exception_ptr" = type { ptr }
%struct.Base = type <{ ptr, i32, [4 x i8] }>

$_ZN5NoisyD2Ev = comdat any

$_ZNSt15__exception_ptr13exception_ptrC2Ev = comdat any

$_ZNSt15__exception_ptr13exception_ptraSEOS0_ = comdat any

$_ZNSt15__exception_ptr13exception_ptrD2Ev = comdat any

$_ZNSt15__exception_ptr13exception_ptrC2ERKS0_ = comdat any

$__clang_call_terminate = comdat any

$_ZN7DerivedC2Ev = comdat any

$_ZN7DerivedD2Ev = comdat any

$_ZN4BaseC2Ev = comdat any

$_ZN4BaseD2Ev = comdat any

$_ZN7DerivedD0Ev = comdat any

$_ZN4BaseD0Ev = comdat any

$_ZNSt15__exception_ptr13exception_ptrC2EOS0_ = comdat any

$_ZNSt15__exception_ptr13exception_ptr4swapERS0_ = comdat any

$_ZTI4Base = comdat any

$_ZTS4Base = comdat any

$_ZTI7Derived = comdat any

$_ZTS7Derived = comdat any

$_ZTI5Noisy = comdat any

$_ZTS5Noisy = comdat any

$_ZTI5Other = comdat any

$_ZTS5Other = comdat any

$_ZTV7Derived = comdat any

$_ZTV4Base = comdat any

@.str = private unnamed_addr constant [8 x i8] c" = %ld\0A\00", align 1
@_ZTIi = external constant ptr
@.str.1 = private unnamed_addr constant [10 x i8] c"again %d\0A\00", align 1
@__const.main.numbers = private unnamed_addr constant [3 x i32] [i32 3, i32 2, i32 1], align 4
@_ZTIl = external constant ptr
@.str.2 = private unnamed_addr constant [19 x i8] c"through qsort %ld\0A\00", align 1
@_ZTIPKc = external constant ptr
@.str.3 = private unnamed_addr constant [9 x i8] c"kept %s\0A\00", align 1
@_ZTI4Base = linkonce_odr dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTS4Base }, comdat, align 8
@_ZTVN10__cxxabiv117__class_type_infoE = external global [0 x ptr]
@_ZTS4Base = linkonce_odr dso_local constant [6 x i8] c"4Base\00", comdat, align 1
@_ZTISt9bad_alloc = external constant ptr
@_ZTISt9exception = external constant ptr
@.str.4 = private unnamed_addr constant [6 x i8] c"other\00", align 1
@.str.5 = private unnamed_addr constant [13 x i8] c"exception %s\00", align 1
@.str.6 = private unnamed_addr constant [3 x i8] c"%s\00", align 1
@.str.7 = private unnamed_addr constant [9 x i8] c"base %d \00", align 1
@.str.8 = private unnamed_addr constant [7 x i8] c"int %d\00", align 1
@_ZTI7Derived = linkonce_odr dso_local constant { ptr, ptr, i32, i32, ptr, i64, ptr, i64 } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv121__vmi_class_type_infoE, i64 2), ptr @_ZTS7Derived, i32 0, i32 2, ptr @_ZTI5Noisy, i64 3074, ptr @_ZTI4Base, i64 2 }, comdat, align 8
@_ZTVN10__cxxabiv121__vmi_class_type_infoE = external global [0 x ptr]
@_ZTS7Derived = linkonce_odr dso_local constant [9 x i8] c"7Derived\00", comdat, align 1
@_ZTI5Noisy = linkonce_odr dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTS5Noisy }, comdat, align 8
@_ZTS5Noisy = linkonce_odr dso_local constant [7 x i8] c"5Noisy\00", comdat, align 1
@.str.9 = private unnamed_addr constant [5 x i8] c"text\00", align 1
@.str.10 = private unnamed_addr constant [3 x i8] c"%p\00", align 1
@_ZTI5Other = linkonce_odr dso_local constant { ptr, ptr } { ptr getelementptr inbounds (ptr, ptr @_ZTVN10__cxxabiv117__class_type_infoE, i64 2), ptr @_ZTS5Other }, comdat, align 8
@_ZTS5Other = linkonce_odr dso_local constant [7 x i8] c"5Other\00", comdat, align 1
@_ZTV7Derived = linkonce_odr dso_local unnamed_addr constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr @_ZTI7Derived, ptr @_ZN7DerivedD2Ev, ptr @_ZN7DerivedD0Ev] }, comdat, align 8
@_ZTV4Base = linkonce_odr dso_local unnamed_addr constant { [4 x ptr] } { [4 x ptr] [ptr null, ptr @_ZTI4Base, ptr @_ZN4BaseD2Ev, ptr @_ZN4BaseD0Ev] }, comdat, align 8
@.str.11 = private unnamed_addr constant [5 x i8] c"~%d \00", align 1

define dso_local noundef i32 @main(i32 noundef %0, ptr noundef %1) #0 personality ptr @__gxx_personality_v0 {
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca ptr, align 8
  %6 = alloca i32, align 4
  %7 = alloca ptr, align 8
  %8 = alloca i32, align 4
  %9 = alloca ptr, align 8
  %10 = alloca i32, align 4
  %11 = alloca [3 x i32], align 4
  %12 = alloca %struct.Noisy, align 4
  %13 = alloca i64, align 8
  %14 = alloca %"class.std::__exception_ptr::exception_ptr", align 8
  %15 = alloca %"class.std::__exception_ptr::exception_ptr", align 8
  %16 = alloca %"class.std::__exception_ptr::exception_ptr", align 8
  %17 = alloca ptr, align 8
  store i32 0, ptr %3, align 4
  store i32 %0, ptr %4, align 4
  store ptr %1, ptr %5, align 8
  call void @llvm.lifetime.start.p0(ptr %6) #15
  store i32 0, ptr %6, align 4
  br label %18

18:                                               ; preds = %40, %2
  %19 = load i32, ptr %6, align 4
  %20 = icmp slt i32 %19, 6
  br i1 %20, label %22, label %21

21:                                               ; preds = %18
  call void @llvm.lifetime.end.p0(ptr %6) #15
  br label %43

22:                                               ; preds = %18
  %23 = load i32, ptr %6, align 4
  %24 = load i32, ptr %4, align 4
  %25 = sext i32 %24 to i64
  %26 = load i32, ptr %4, align 4
  %27 = add nsw i32 %26, 1
  %28 = sext i32 %27 to i64
  %29 = load i32, ptr %4, align 4
  %30 = add nsw i32 %29, 2
  %31 = sext i32 %30 to i64
  %32 = load i32, ptr %4, align 4
  %33 = add nsw i32 %32, 3
  %34 = sext i32 %33 to i64
  %35 = load i32, ptr %6, align 4
  %36 = sitofp i32 %35 to double
  %37 = fadd double 5.000000e-01, %36
  %38 = call noundef i64 @_ZL14keep_registersilllld(i32 noundef %23, i64 noundef %25, i64 noundef %28, i64 noundef %31, i64 noundef %34, double noundef %37)
  %39 = call i32 (ptr, ...) @printf(ptr noundef @.str, i64 noundef %38)
  br label %40

40:                                               ; preds = %22
  %41 = load i32, ptr %6, align 4
  %42 = add nsw i32 %41, 1
  store i32 %42, ptr %6, align 4
  br label %18, !llvm.loop !4

43:                                               ; preds = %21
  invoke void @_ZL4faili(i32 noundef 0)
          to label %44 unwind label %45

44:                                               ; preds = %43
  br label %78

45:                                               ; preds = %43
  %46 = landingpad { ptr, i32 }
          catch ptr @_ZTIi
  %47 = extractvalue { ptr, i32 } %46, 0
  store ptr %47, ptr %7, align 8
  %48 = extractvalue { ptr, i32 } %46, 1
  store i32 %48, ptr %8, align 4
  br label %49

49:                                               ; preds = %45
  %50 = load i32, ptr %8, align 4
  %51 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #15
  %52 = icmp eq i32 %50, %51
  br i1 %52, label %53, label %63

53:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %9) #15
  %54 = load ptr, ptr %7, align 8
  %55 = call ptr @__cxa_begin_catch(ptr %54) #15
  store ptr %55, ptr %9, align 8
  %56 = load ptr, ptr %9, align 8, !nonnull !6, !align !7
  %57 = load i32, ptr %56, align 4
  %58 = add nsw i32 %57, 1
  store i32 %58, ptr %56, align 4
  invoke void @__cxa_rethrow() #16
          to label %146 unwind label %59

59:                                               ; preds = %53
  %60 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTIi
  %61 = extractvalue { ptr, i32 } %60, 0
  store ptr %61, ptr %7, align 8
  %62 = extractvalue { ptr, i32 } %60, 1
  store i32 %62, ptr %8, align 4
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %9) #15
  br label %63

63:                                               ; preds = %59, %49
  %64 = load i32, ptr %8, align 4
  %65 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #15
  %66 = icmp eq i32 %64, %65
  br i1 %66, label %67, label %141

67:                                               ; preds = %63
  call void @llvm.lifetime.start.p0(ptr %10) #15
  %68 = load ptr, ptr %7, align 8
  %69 = call ptr @__cxa_begin_catch(ptr %68) #15
  %70 = load i32, ptr %69, align 4
  store i32 %70, ptr %10, align 4
  %71 = load i32, ptr %10, align 4
  %72 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %71)
          to label %73 unwind label %79

73:                                               ; preds = %67
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %10) #15
  br label %74

74:                                               ; preds = %73, %78
  call void @llvm.lifetime.start.p0(ptr %11) #15
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %11, ptr align 4 @__const.main.numbers, i64 12, i1 false)
  call void @llvm.lifetime.start.p0(ptr %12) #15
  %75 = getelementptr inbounds nuw %struct.Noisy, ptr %12, i32 0, i32 0
  store i32 11, ptr %75, align 4
  %76 = getelementptr inbounds [3 x i32], ptr %11, i64 0, i64 0
  invoke void @qsort(ptr noundef %76, i64 noundef 3, i64 noundef 4, ptr noundef @_ZL7comparePKvS0_)
          to label %77 unwind label %83

77:                                               ; preds = %74
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %12) #15
  call void @llvm.lifetime.end.p0(ptr %12) #15
  br label %98

78:                                               ; preds = %44
  br label %74

79:                                               ; preds = %67
  %80 = landingpad { ptr, i32 }
          cleanup
  %81 = extractvalue { ptr, i32 } %80, 0
  store ptr %81, ptr %7, align 8
  %82 = extractvalue { ptr, i32 } %80, 1
  store i32 %82, ptr %8, align 4
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %10) #15
  br label %141

83:                                               ; preds = %74
  %84 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTIl
  %85 = extractvalue { ptr, i32 } %84, 0
  store ptr %85, ptr %7, align 8
  %86 = extractvalue { ptr, i32 } %84, 1
  store i32 %86, ptr %8, align 4
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %12) #15
  call void @llvm.lifetime.end.p0(ptr %12) #15
  br label %87

87:                                               ; preds = %83
  %88 = load i32, ptr %8, align 4
  %89 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIl) #15
  %90 = icmp eq i32 %88, %89
  br i1 %90, label %91, label %140

91:                                               ; preds = %87
  call void @llvm.lifetime.start.p0(ptr %13) #15
  %92 = load ptr, ptr %7, align 8
  %93 = call ptr @__cxa_begin_catch(ptr %92) #15
  %94 = load i64, ptr %93, align 8
  store i64 %94, ptr %13, align 8
  %95 = load i64, ptr %13, align 8
  %96 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.2, i64 noundef %95)
          to label %97 unwind label %100

97:                                               ; preds = %91
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %13) #15
  br label %98

98:                                               ; preds = %97, %77
  call void @llvm.lifetime.start.p0(ptr %14) #15
  call void @_ZNSt15__exception_ptr13exception_ptrC2Ev(ptr noundef nonnull align 8 dereferenceable(8) %14) #15
  invoke void @_ZL4faili(i32 noundef 2)
          to label %99 unwind label %104

99:                                               ; preds = %98
  br label %113

100:                                              ; preds = %91
  %101 = landingpad { ptr, i32 }
          cleanup
  %102 = extractvalue { ptr, i32 } %101, 0
  store ptr %102, ptr %7, align 8
  %103 = extractvalue { ptr, i32 } %101, 1
  store i32 %103, ptr %8, align 4
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %13) #15
  br label %140

104:                                              ; preds = %98
  %105 = landingpad { ptr, i32 }
          catch ptr null
  %106 = extractvalue { ptr, i32 } %105, 0
  store ptr %106, ptr %7, align 8
  %107 = extractvalue { ptr, i32 } %105, 1
  store i32 %107, ptr %8, align 4
  br label %108

108:                                              ; preds = %104
  %109 = load ptr, ptr %7, align 8
  %110 = call ptr @__cxa_begin_catch(ptr %109) #15
  call void @llvm.lifetime.start.p0(ptr %15) #15
  call void @_ZSt17current_exceptionv(ptr dead_on_unwind writable sret(%"class.std::__exception_ptr::exception_ptr") align 8 %15) #15
  %111 = call noundef nonnull align 8 dereferenceable(8) ptr @_ZNSt15__exception_ptr13exception_ptraSEOS0_(ptr noundef nonnull align 8 dereferenceable(8) %14, ptr noundef nonnull align 8 dereferenceable(8) %15) #15
  call void @_ZNSt15__exception_ptr13exception_ptrD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %15) #15
  call void @llvm.lifetime.end.p0(ptr %15) #15
  invoke void @__cxa_end_catch()
          to label %112 unwind label %115

112:                                              ; preds = %108
  br label %113

113:                                              ; preds = %112, %99
  call void @_ZNSt15__exception_ptr13exception_ptrC2ERKS0_(ptr noundef nonnull align 8 dereferenceable(8) %16, ptr noundef nonnull align 8 dereferenceable(8) %14) #15
  invoke void @_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE(ptr noundef %16) #16
          to label %114 unwind label %119

114:                                              ; preds = %113
  unreachable

115:                                              ; preds = %108
  %116 = landingpad { ptr, i32 }
          cleanup
  %117 = extractvalue { ptr, i32 } %116, 0
  store ptr %117, ptr %7, align 8
  %118 = extractvalue { ptr, i32 } %116, 1
  store i32 %118, ptr %8, align 4
  br label %139

119:                                              ; preds = %113
  %120 = landingpad { ptr, i32 }
          cleanup
          catch ptr @_ZTIPKc
  %121 = extractvalue { ptr, i32 } %120, 0
  store ptr %121, ptr %7, align 8
  %122 = extractvalue { ptr, i32 } %120, 1
  store i32 %122, ptr %8, align 4
  call void @_ZNSt15__exception_ptr13exception_ptrD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %16) #15
  br label %123

123:                                              ; preds = %119
  %124 = load i32, ptr %8, align 4
  %125 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIPKc) #15
  %126 = icmp eq i32 %124, %125
  br i1 %126, label %127, label %139

127:                                              ; preds = %123
  call void @llvm.lifetime.start.p0(ptr %17) #15
  %128 = load ptr, ptr %7, align 8
  %129 = call ptr @__cxa_begin_catch(ptr %128) #15
  store ptr %129, ptr %17, align 8
  %130 = load ptr, ptr %17, align 8
  %131 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.3, ptr noundef %130)
          to label %132 unwind label %135

132:                                              ; preds = %127
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %17) #15
  br label %133

133:                                              ; preds = %132
  call void @_ZNSt15__exception_ptr13exception_ptrD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %14) #15
  call void @llvm.lifetime.end.p0(ptr %14) #15
  call void @llvm.lifetime.end.p0(ptr %11) #15
  %134 = load i32, ptr %3, align 4
  ret i32 %134

135:                                              ; preds = %127
  %136 = landingpad { ptr, i32 }
          cleanup
  %137 = extractvalue { ptr, i32 } %136, 0
  store ptr %137, ptr %7, align 8
  %138 = extractvalue { ptr, i32 } %136, 1
  store i32 %138, ptr %8, align 4
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %17) #15
  br label %139

139:                                              ; preds = %135, %123, %115
  call void @_ZNSt15__exception_ptr13exception_ptrD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %14) #15
  call void @llvm.lifetime.end.p0(ptr %14) #15
  br label %140

140:                                              ; preds = %139, %100, %87
  call void @llvm.lifetime.end.p0(ptr %11) #15
  br label %141

141:                                              ; preds = %140, %79, %63
  %142 = load ptr, ptr %7, align 8
  %143 = load i32, ptr %8, align 4
  %144 = insertvalue { ptr, i32 } poison, ptr %142, 0
  %145 = insertvalue { ptr, i32 } %144, i32 %143, 1
  resume { ptr, i32 } %145

146:                                              ; preds = %53
  unreachable
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @printf(ptr noundef, ...) #2

define internal noundef i64 @_ZL14keep_registersilllld(i32 noundef %0, i64 noundef %1, i64 noundef %2, i64 noundef %3, i64 noundef %4, double noundef %5) #3 personality ptr @__gxx_personality_v0 {
  %7 = alloca i32, align 4
  %8 = alloca i64, align 8
  %9 = alloca i64, align 8
  %10 = alloca i64, align 8
  %11 = alloca i64, align 8
  %12 = alloca double, align 8
  %13 = alloca ptr, align 8
  %14 = alloca i64, align 8
  %15 = alloca %struct.Noisy, align 4
  %16 = alloca ptr, align 8
  %17 = alloca i32, align 4
  %18 = alloca ptr, align 8
  %19 = alloca ptr, align 8
  %20 = alloca ptr, align 8
  %21 = alloca i32, align 4
  store i32 %0, ptr %7, align 4
  store i64 %1, ptr %8, align 8
  store i64 %2, ptr %9, align 8
  store i64 %3, ptr %10, align 8
  store i64 %4, ptr %11, align 8
  store double %5, ptr %12, align 8
  %22 = load i32, ptr %7, align 4
  %23 = mul nsw i32 %22, 8
  %24 = add nsw i32 %23, 8
  %25 = zext i32 %24 to i64
  %26 = call ptr @llvm.stacksave.p0()
  store ptr %26, ptr %13, align 8
  %27 = alloca i8, i64 %25, align 16
  store i64 %25, ptr %14, align 8
  %28 = load i32, ptr %7, align 4
  %29 = sext i32 %28 to i64
  %30 = getelementptr inbounds i8, ptr %27, i64 %29
  store i8 5, ptr %30, align 1
  call void @llvm.lifetime.start.p0(ptr %15) #15
  %31 = getelementptr inbounds nuw %struct.Noisy, ptr %15, i32 0, i32 0
  store i32 10, ptr %31, align 4
  %32 = load i32, ptr %7, align 4
  invoke void @_ZL4faili(i32 noundef %32)
          to label %33 unwind label %34

33:                                               ; preds = %6
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %15) #15
  call void @llvm.lifetime.end.p0(ptr %15) #15
  br label %49

34:                                               ; preds = %6
  %35 = landingpad { ptr, i32 }
          catch ptr @_ZTIi
          catch ptr @_ZTI4Base
          catch ptr @_ZTISt9bad_alloc
          catch ptr @_ZTISt9exception
          catch ptr null
  %36 = extractvalue { ptr, i32 } %35, 0
  store ptr %36, ptr %16, align 8
  %37 = extractvalue { ptr, i32 } %35, 1
  store i32 %37, ptr %17, align 4
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %15) #15
  call void @llvm.lifetime.end.p0(ptr %15) #15
  br label %38

38:                                               ; preds = %34
  %39 = load i32, ptr %17, align 4
  %40 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTIi) #15
  %41 = icmp eq i32 %39, %40
  br i1 %41, label %42, label %70

42:                                               ; preds = %38
  call void @llvm.lifetime.start.p0(ptr %21) #15
  %43 = load ptr, ptr %16, align 8
  %44 = call ptr @__cxa_begin_catch(ptr %43) #15
  %45 = load i32, ptr %44, align 4
  store i32 %45, ptr %21, align 4
  %46 = load i32, ptr %21, align 4
  %47 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.8, i32 noundef %46)
          to label %48 unwind label %132

48:                                               ; preds = %42
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %21) #15
  br label %49

49:                                               ; preds = %48, %80, %93, %106, %111, %33
  %50 = load i64, ptr %8, align 8
  %51 = load i64, ptr %9, align 8
  %52 = mul nsw i64 2, %51
  %53 = add nsw i64 %50, %52
  %54 = load i64, ptr %10, align 8
  %55 = mul nsw i64 3, %54
  %56 = add nsw i64 %53, %55
  %57 = load i64, ptr %11, align 8
  %58 = mul nsw i64 4, %57
  %59 = add nsw i64 %56, %58
  %60 = load double, ptr %12, align 8
  %61 = fptosi double %60 to i64
  %62 = add nsw i64 %59, %61
  %63 = load i32, ptr %7, align 4
  %64 = sext i32 %63 to i64
  %65 = getelementptr inbounds i8, ptr %27, i64 %64
  %66 = load i8, ptr %65, align 1
  %67 = sext i8 %66 to i64
  %68 = add nsw i64 %62, %67
  %69 = load ptr, ptr %13, align 8
  call void @llvm.stackrestore.p0(ptr %69)
  ret i64 %68

70:                                               ; preds = %38
  %71 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTI4Base) #15
  %72 = icmp eq i32 %39, %71
  br i1 %72, label %73, label %81

73:                                               ; preds = %70
  call void @llvm.lifetime.start.p0(ptr %20) #15
  %74 = load ptr, ptr %16, align 8
  %75 = call ptr @__cxa_begin_catch(ptr %74) #15
  store ptr %75, ptr %20, align 8
  %76 = load ptr, ptr %20, align 8, !nonnull !6, !align !8
  %77 = getelementptr inbounds nuw %struct.Base, ptr %76, i32 0, i32 1
  %78 = load i32, ptr %77, align 8
  %79 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.7, i32 noundef %78)
          to label %80 unwind label %127

80:                                               ; preds = %73
  call void @__cxa_end_catch()
  call void @llvm.lifetime.end.p0(ptr %20) #15
  br label %49

81:                                               ; preds = %70
  %82 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTISt9bad_alloc) #15
  %83 = icmp eq i32 %39, %82
  br i1 %83, label %84, label %94

84:                                               ; preds = %81
  call void @llvm.lifetime.start.p0(ptr %19) #15
  %85 = load ptr, ptr %16, align 8
  %86 = call ptr @__cxa_begin_catch(ptr %85) #15
  store ptr %86, ptr %19, align 8
  %87 = load ptr, ptr %19, align 8, !nonnull !6, !align !8
  %88 = load ptr, ptr %87, align 8
  %89 = getelementptr inbounds ptr, ptr %88, i64 2
  %90 = load ptr, ptr %89, align 8
  %91 = call noundef ptr %90(ptr noundef nonnull align 8 dereferenceable(8) %87) #15
  %92 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.6, ptr noundef %91)
          to label %93 unwind label %122

93:                                               ; preds = %84
  call void @__cxa_end_catch()
  call void @llvm.lifetime.end.p0(ptr %19) #15
  br label %49

94:                                               ; preds = %81
  %95 = call i32 @llvm.eh.typeid.for.p0(ptr @_ZTISt9exception) #15
  %96 = icmp eq i32 %39, %95
  br i1 %96, label %97, label %107

97:                                               ; preds = %94
  call void @llvm.lifetime.start.p0(ptr %18) #15
  %98 = load ptr, ptr %16, align 8
  %99 = call ptr @__cxa_begin_catch(ptr %98) #15
  store ptr %99, ptr %18, align 8
  %100 = load ptr, ptr %18, align 8, !nonnull !6, !align !8
  %101 = load ptr, ptr %100, align 8
  %102 = getelementptr inbounds ptr, ptr %101, i64 2
  %103 = load ptr, ptr %102, align 8
  %104 = call noundef ptr %103(ptr noundef nonnull align 8 dereferenceable(8) %100) #15
  %105 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.5, ptr noundef %104)
          to label %106 unwind label %117

106:                                              ; preds = %97
  call void @__cxa_end_catch()
  call void @llvm.lifetime.end.p0(ptr %18) #15
  br label %49

107:                                              ; preds = %94
  %108 = load ptr, ptr %16, align 8
  %109 = call ptr @__cxa_begin_catch(ptr %108) #15
  %110 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.4)
          to label %111 unwind label %112

111:                                              ; preds = %107
  call void @__cxa_end_catch()
  br label %49

112:                                              ; preds = %107
  %113 = landingpad { ptr, i32 }
          cleanup
  %114 = extractvalue { ptr, i32 } %113, 0
  store ptr %114, ptr %16, align 8
  %115 = extractvalue { ptr, i32 } %113, 1
  store i32 %115, ptr %17, align 4
  invoke void @__cxa_end_catch()
          to label %116 unwind label %141

116:                                              ; preds = %112
  br label %136

117:                                              ; preds = %97
  %118 = landingpad { ptr, i32 }
          cleanup
  %119 = extractvalue { ptr, i32 } %118, 0
  store ptr %119, ptr %16, align 8
  %120 = extractvalue { ptr, i32 } %118, 1
  store i32 %120, ptr %17, align 4
  invoke void @__cxa_end_catch()
          to label %121 unwind label %141

121:                                              ; preds = %117
  call void @llvm.lifetime.end.p0(ptr %18) #15
  br label %136

122:                                              ; preds = %84
  %123 = landingpad { ptr, i32 }
          cleanup
  %124 = extractvalue { ptr, i32 } %123, 0
  store ptr %124, ptr %16, align 8
  %125 = extractvalue { ptr, i32 } %123, 1
  store i32 %125, ptr %17, align 4
  invoke void @__cxa_end_catch()
          to label %126 unwind label %141

126:                                              ; preds = %122
  call void @llvm.lifetime.end.p0(ptr %19) #15
  br label %136

127:                                              ; preds = %73
  %128 = landingpad { ptr, i32 }
          cleanup
  %129 = extractvalue { ptr, i32 } %128, 0
  store ptr %129, ptr %16, align 8
  %130 = extractvalue { ptr, i32 } %128, 1
  store i32 %130, ptr %17, align 4
  invoke void @__cxa_end_catch()
          to label %131 unwind label %141

131:                                              ; preds = %127
  call void @llvm.lifetime.end.p0(ptr %20) #15
  br label %136

132:                                              ; preds = %42
  %133 = landingpad { ptr, i32 }
          cleanup
  %134 = extractvalue { ptr, i32 } %133, 0
  store ptr %134, ptr %16, align 8
  %135 = extractvalue { ptr, i32 } %133, 1
  store i32 %135, ptr %17, align 4
  call void @__cxa_end_catch() #15
  call void @llvm.lifetime.end.p0(ptr %21) #15
  br label %136

136:                                              ; preds = %132, %131, %126, %121, %116
  %137 = load ptr, ptr %16, align 8
  %138 = load i32, ptr %17, align 4
  %139 = insertvalue { ptr, i32 } poison, ptr %137, 0
  %140 = insertvalue { ptr, i32 } %139, i32 %138, 1
  resume { ptr, i32 } %140

141:                                              ; preds = %127, %122, %117, %112
  %142 = landingpad { ptr, i32 }
          catch ptr null
  %143 = extractvalue { ptr, i32 } %142, 0
  call void @__clang_call_terminate(ptr %143) #17
  unreachable
}

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define internal void @_ZL4faili(i32 noundef %0) #3 personality ptr @__gxx_personality_v0 {
  %2 = alloca i32, align 4
  %3 = alloca %struct.Noisy, align 4
  %4 = alloca ptr, align 8
  %5 = alloca i32, align 4
  %6 = alloca %struct.Base, align 8
  %7 = alloca ptr, align 8
  store i32 %0, ptr %2, align 4
  call void @llvm.lifetime.start.p0(ptr %3) #15
  %8 = getelementptr inbounds nuw %struct.Noisy, ptr %3, i32 0, i32 0
  %9 = load i32, ptr %2, align 4
  store i32 %9, ptr %8, align 4
  %10 = load i32, ptr %2, align 4
  %11 = icmp eq i32 %10, 0
  br i1 %11, label %12, label %18

12:                                               ; preds = %1
  %13 = call ptr @__cxa_allocate_exception(i64 4) #15
  store i32 42, ptr %13, align 16
  invoke void @__cxa_throw(ptr %13, ptr @_ZTIi, ptr null) #16
          to label %62 unwind label %14

14:                                               ; preds = %38, %36, %31, %23, %12
  %15 = landingpad { ptr, i32 }
          cleanup
  %16 = extractvalue { ptr, i32 } %15, 0
  store ptr %16, ptr %4, align 8
  %17 = extractvalue { ptr, i32 } %15, 1
  store i32 %17, ptr %5, align 4
  br label %56

18:                                               ; preds = %1
  %19 = load i32, ptr %2, align 4
  %20 = icmp eq i32 %19, 1
  br i1 %20, label %21, label %28

21:                                               ; preds = %18
  %22 = call ptr @__cxa_allocate_exception(i64 16) #15
  invoke void @_ZN7DerivedC2Ev(ptr noundef nonnull align 8 dereferenceable(16) %22)
          to label %23 unwind label %24

23:                                               ; preds = %21
  invoke void @__cxa_throw(ptr %22, ptr @_ZTI7Derived, ptr @_ZN7DerivedD2Ev) #16
          to label %62 unwind label %14

24:                                               ; preds = %21
  %25 = landingpad { ptr, i32 }
          cleanup
  %26 = extractvalue { ptr, i32 } %25, 0
  store ptr %26, ptr %4, align 8
  %27 = extractvalue { ptr, i32 } %25, 1
  store i32 %27, ptr %5, align 4
  call void @__cxa_free_exception(ptr %22) #15
  br label %56

28:                                               ; preds = %18
  %29 = load i32, ptr %2, align 4
  %30 = icmp eq i32 %29, 2
  br i1 %30, label %31, label %33

31:                                               ; preds = %28
  %32 = call ptr @__cxa_allocate_exception(i64 8) #15
  store ptr @.str.9, ptr %32, align 16
  invoke void @__cxa_throw(ptr %32, ptr @_ZTIPKc, ptr null) #16
          to label %62 unwind label %14

33:                                               ; preds = %28
  %34 = load i32, ptr %2, align 4
  %35 = icmp eq i32 %34, 3
  br i1 %35, label %36, label %41

36:                                               ; preds = %33
  %37 = invoke noalias noundef nonnull ptr @_Znwm(i64 noundef 4611686018427387904) #18
          to label %38 unwind label %14

38:                                               ; preds = %36
  %39 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.10, ptr noundef %37)
          to label %40 unwind label %14

40:                                               ; preds = %38
  br label %41

41:                                               ; preds = %40, %33
  %42 = load i32, ptr %2, align 4
  %43 = icmp eq i32 %42, 4
  br i1 %43, label %44, label %55

44:                                               ; preds = %41
  call void @llvm.lifetime.start.p0(ptr %6) #15
  call void @_ZN4BaseC2Ev(ptr noundef nonnull align 8 dereferenceable(12) %6) #15
  call void @llvm.lifetime.start.p0(ptr %7) #15
  store volatile ptr %6, ptr %7, align 8
  %45 = load volatile ptr, ptr %7, align 8
  %46 = call ptr @__dynamic_cast(ptr %45, ptr @_ZTI4Base, ptr @_ZTI5Other, i64 -2) #15
  %47 = icmp eq ptr %46, null
  br i1 %47, label %48, label %50

48:                                               ; preds = %44
  invoke void @__cxa_bad_cast() #16
          to label %49 unwind label %51

49:                                               ; preds = %48
  unreachable

50:                                               ; preds = %44
  call void @llvm.lifetime.end.p0(ptr %7) #15
  call void @_ZN4BaseD2Ev(ptr noundef nonnull align 8 dereferenceable(12) %6) #15
  call void @llvm.lifetime.end.p0(ptr %6) #15
  br label %55

51:                                               ; preds = %48
  %52 = landingpad { ptr, i32 }
          cleanup
  %53 = extractvalue { ptr, i32 } %52, 0
  store ptr %53, ptr %4, align 8
  %54 = extractvalue { ptr, i32 } %52, 1
  store i32 %54, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %7) #15
  call void @_ZN4BaseD2Ev(ptr noundef nonnull align 8 dereferenceable(12) %6) #15
  call void @llvm.lifetime.end.p0(ptr %6) #15
  br label %56

55:                                               ; preds = %50, %41
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %3) #15
  call void @llvm.lifetime.end.p0(ptr %3) #15
  ret void

56:                                               ; preds = %51, %24, %14
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %3) #15
  call void @llvm.lifetime.end.p0(ptr %3) #15
  br label %57

57:                                               ; preds = %56
  %58 = load ptr, ptr %4, align 8
  %59 = load i32, ptr %5, align 4
  %60 = insertvalue { ptr, i32 } poison, ptr %58, 0
  %61 = insertvalue { ptr, i32 } %60, i32 %59, 1
  resume { ptr, i32 } %61

62:                                               ; preds = %31, %23, %12
  unreachable
}

declare i32 @__gxx_personality_v0(...)

declare i32 @llvm.eh.typeid.for.p0(ptr) #4

declare ptr @__cxa_begin_catch(ptr)

declare void @__cxa_rethrow()

declare void @__cxa_end_catch()

declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #5

declare void @qsort(ptr noundef, i64 noundef, i64 noundef, ptr noundef) #2

define internal noundef i32 @_ZL7comparePKvS0_(ptr noundef %0, ptr noundef %1) #3 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %5 = call ptr @__cxa_allocate_exception(i64 8) #15
  store i64 7, ptr %5, align 16
  call void @__cxa_throw(ptr %5, ptr @_ZTIl, ptr null) #16
  unreachable
}

define linkonce_odr dso_local void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %0) unnamed_addr #6 comdat align 2 personality ptr @__gxx_personality_v0 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %struct.Noisy, ptr %3, i32 0, i32 0
  %5 = load i32, ptr %4, align 4
  %6 = invoke i32 (ptr, ...) @printf(ptr noundef @.str.11, i32 noundef %5)
          to label %7 unwind label %8

7:                                                ; preds = %1
  ret void

8:                                                ; preds = %1
  %9 = landingpad { ptr, i32 }
          catch ptr null
  %10 = extractvalue { ptr, i32 } %9, 0
  call void @__clang_call_terminate(ptr %10) #17
  unreachable
}

define linkonce_odr dso_local void @_ZNSt15__exception_ptr13exception_ptrC2Ev(ptr noundef nonnull align 8 dereferenceable(8) %0) unnamed_addr #7 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %3, i32 0, i32 0
  store ptr null, ptr %4, align 8
  ret void
}

declare void @_ZSt17current_exceptionv(ptr dead_on_unwind writable sret(%"class.std::__exception_ptr::exception_ptr") align 8) #8

define linkonce_odr dso_local noundef nonnull align 8 dereferenceable(8) ptr @_ZNSt15__exception_ptr13exception_ptraSEOS0_(ptr noundef nonnull align 8 dereferenceable(8) %0, ptr noundef nonnull align 8 dereferenceable(8) %1) #6 comdat align 2 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  %5 = alloca %"class.std::__exception_ptr::exception_ptr", align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %6 = load ptr, ptr %3, align 8
  call void @llvm.lifetime.start.p0(ptr %5) #15
  %7 = load ptr, ptr %4, align 8, !nonnull !6, !align !8
  call void @_ZNSt15__exception_ptr13exception_ptrC2EOS0_(ptr noundef nonnull align 8 dereferenceable(8) %5, ptr noundef nonnull align 8 dereferenceable(8) %7) #15
  call void @_ZNSt15__exception_ptr13exception_ptr4swapERS0_(ptr noundef nonnull align 8 dereferenceable(8) %5, ptr noundef nonnull align 8 dereferenceable(8) %6) #15
  call void @_ZNSt15__exception_ptr13exception_ptrD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %5) #15
  call void @llvm.lifetime.end.p0(ptr %5) #15
  ret ptr %6
}

define linkonce_odr dso_local void @_ZNSt15__exception_ptr13exception_ptrD2Ev(ptr noundef nonnull align 8 dereferenceable(8) %0) unnamed_addr #7 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %3, i32 0, i32 0
  %5 = load ptr, ptr %4, align 8
  %6 = icmp ne ptr %5, null
  br i1 %6, label %7, label %8

7:                                                ; preds = %1
  call void @_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv(ptr noundef nonnull align 8 dereferenceable(8) %3) #15
  br label %8

8:                                                ; preds = %7, %1
  ret void
}

declare void @_ZSt17rethrow_exceptionNSt15__exception_ptr13exception_ptrE(ptr noundef) #9

define linkonce_odr dso_local void @_ZNSt15__exception_ptr13exception_ptrC2ERKS0_(ptr noundef nonnull align 8 dereferenceable(8) %0, ptr noundef nonnull align 8 dereferenceable(8) %1) unnamed_addr #7 comdat align 2 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %5 = load ptr, ptr %3, align 8
  %6 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %5, i32 0, i32 0
  %7 = load ptr, ptr %4, align 8, !nonnull !6, !align !8
  %8 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %7, i32 0, i32 0
  %9 = load ptr, ptr %8, align 8
  store ptr %9, ptr %6, align 8
  %10 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %5, i32 0, i32 0
  %11 = load ptr, ptr %10, align 8
  %12 = icmp ne ptr %11, null
  br i1 %12, label %13, label %14

13:                                               ; preds = %2
  call void @_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv(ptr noundef nonnull align 8 dereferenceable(8) %5) #15
  br label %14

14:                                               ; preds = %13, %2
  ret void
}

declare ptr @llvm.stacksave.p0() #10

define linkonce_odr hidden void @__clang_call_terminate(ptr noundef %0) #11 comdat {
  %2 = call ptr @__cxa_begin_catch(ptr %0) #15
  call void @_ZSt9terminatev() #17
  unreachable
}

declare void @_ZSt9terminatev()

declare void @llvm.stackrestore.p0(ptr) #10

declare ptr @__cxa_allocate_exception(i64)

declare void @__cxa_throw(ptr, ptr, ptr)

define linkonce_odr dso_local void @_ZN7DerivedC2Ev(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #6 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  %4 = getelementptr inbounds i8, ptr %3, i64 12
  %5 = getelementptr inbounds nuw %struct.Noisy, ptr %4, i32 0, i32 0
  store i32 9, ptr %5, align 4
  call void @_ZN4BaseC2Ev(ptr noundef nonnull align 8 dereferenceable(12) %3) #15
  store ptr getelementptr inbounds inrange(-16, 16) ({ [4 x ptr] }, ptr @_ZTV7Derived, i32 0, i32 0, i32 2), ptr %3, align 8
  %6 = getelementptr inbounds nuw %struct.Base, ptr %3, i32 0, i32 1
  store i32 2, ptr %6, align 8
  ret void
}

declare void @__cxa_free_exception(ptr)

define linkonce_odr dso_local void @_ZN7DerivedD2Ev(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #7 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  call void @_ZN4BaseD2Ev(ptr noundef nonnull align 8 dereferenceable(12) %3) #15
  %4 = getelementptr inbounds i8, ptr %3, i64 12
  call void @_ZN5NoisyD2Ev(ptr noundef nonnull align 4 dereferenceable(4) %4) #15
  ret void
}

declare noundef nonnull ptr @_Znwm(i64 noundef) #12

define linkonce_odr dso_local void @_ZN4BaseC2Ev(ptr noundef nonnull align 8 dereferenceable(12) %0) unnamed_addr #7 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  store ptr getelementptr inbounds inrange(-16, 16) ({ [4 x ptr] }, ptr @_ZTV4Base, i32 0, i32 0, i32 2), ptr %3, align 8
  %4 = getelementptr inbounds nuw %struct.Base, ptr %3, i32 0, i32 1
  store i32 1, ptr %4, align 8
  ret void
}

declare ptr @__dynamic_cast(ptr, ptr, ptr, i64) #13

declare void @__cxa_bad_cast()

define linkonce_odr dso_local void @_ZN4BaseD2Ev(ptr noundef nonnull align 8 dereferenceable(12) %0) unnamed_addr #6 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  ret void
}

define linkonce_odr dso_local void @_ZN7DerivedD0Ev(ptr noundef nonnull align 8 dereferenceable(16) %0) unnamed_addr #7 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  call void @_ZN7DerivedD2Ev(ptr noundef nonnull align 8 dereferenceable(16) %3) #15
  call void @_ZdlPvm(ptr noundef %3, i64 noundef 16) #19
  ret void
}

define linkonce_odr dso_local void @_ZN4BaseD0Ev(ptr noundef nonnull align 8 dereferenceable(12) %0) unnamed_addr #6 comdat align 2 {
  %2 = alloca ptr, align 8
  store ptr %0, ptr %2, align 8
  %3 = load ptr, ptr %2, align 8
  call void @_ZN4BaseD2Ev(ptr noundef nonnull align 8 dereferenceable(12) %3) #15
  call void @_ZdlPvm(ptr noundef %3, i64 noundef 16) #19
  ret void
}

declare void @_ZdlPvm(ptr noundef, i64 noundef) #14

define linkonce_odr dso_local void @_ZNSt15__exception_ptr13exception_ptrC2EOS0_(ptr noundef nonnull align 8 dereferenceable(8) %0, ptr noundef nonnull align 8 dereferenceable(8) %1) unnamed_addr #6 comdat align 2 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %5 = load ptr, ptr %3, align 8
  %6 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %5, i32 0, i32 0
  %7 = load ptr, ptr %4, align 8, !nonnull !6, !align !8
  %8 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %7, i32 0, i32 0
  %9 = load ptr, ptr %8, align 8
  store ptr %9, ptr %6, align 8
  %10 = load ptr, ptr %4, align 8, !nonnull !6, !align !8
  %11 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %10, i32 0, i32 0
  store ptr null, ptr %11, align 8
  ret void
}

define linkonce_odr dso_local void @_ZNSt15__exception_ptr13exception_ptr4swapERS0_(ptr noundef nonnull align 8 dereferenceable(8) %0, ptr noundef nonnull align 8 dereferenceable(8) %1) #7 comdat align 2 {
  %3 = alloca ptr, align 8
  %4 = alloca ptr, align 8
  %5 = alloca ptr, align 8
  store ptr %0, ptr %3, align 8
  store ptr %1, ptr %4, align 8
  %6 = load ptr, ptr %3, align 8
  call void @llvm.lifetime.start.p0(ptr %5) #15
  %7 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %6, i32 0, i32 0
  %8 = load ptr, ptr %7, align 8
  store ptr %8, ptr %5, align 8
  %9 = load ptr, ptr %4, align 8, !nonnull !6, !align !8
  %10 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %9, i32 0, i32 0
  %11 = load ptr, ptr %10, align 8
  %12 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %6, i32 0, i32 0
  store ptr %11, ptr %12, align 8
  %13 = load ptr, ptr %5, align 8
  %14 = load ptr, ptr %4, align 8, !nonnull !6, !align !8
  %15 = getelementptr inbounds nuw %"class.std::__exception_ptr::exception_ptr", ptr %14, i32 0, i32 0
  store ptr %13, ptr %15, align 8
  call void @llvm.lifetime.end.p0(ptr %5) #15
  ret void
}

declare void @_ZNSt15__exception_ptr13exception_ptr10_M_releaseEv(ptr noundef nonnull align 8 dereferenceable(8)) #8

declare void @_ZNSt15__exception_ptr13exception_ptr9_M_addrefEv(ptr noundef nonnull align 8 dereferenceable(8)) #8

attributes #0 = { mustprogress norecurse uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { mustprogress uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind memory(none) }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #7 = { inlinehint mustprogress nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #8 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #9 = { noreturn "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #10 = { nocallback nofree nosync nounwind willreturn }
attributes #11 = { noinline noreturn nounwind uwtable "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #12 = { nobuiltin allocsize(0) "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #13 = { nounwind willreturn memory(read) }
attributes #14 = { nobuiltin nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #15 = { nounwind }
attributes #16 = { noreturn }
attributes #17 = { noreturn nounwind }
attributes #18 = { allocsize(0) }
attributes #19 = { builtin nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
!4 = distinct !{!4, !5}
!5 = !{!"llvm.loop.mustprogress"}
!6 = !{}
!7 = !{i64 4}
!8 = !{i64 8}
