; Intrinsics, on scalars and lane by lane.

@numbers = global [4 x i32] [i32 10, i32 20, i32 30, i32 40], align 16
@relative = constant [2 x i32] [i32 0, i32 trunc (i64 sub (i64 ptrtoint (ptr @numbers to i64), i64 ptrtoint (ptr @relative to i64)) to i32)]

; gives: {5, poison}
define <2 x i8> @absolute_value_of_the_least() {
  %x = call <2 x i8> @llvm.abs.v2i8(<2 x i8> <i8 -5, i8 -128>, i1 true)
  ret <2 x i8> %x
}

; gives: {3, 5}
define <2 x i5> @leading_zeros_of_an_odd_width() {
  %x = call <2 x i5> @llvm.ctlz.v2i5(<2 x i5> <i5 2, i5 0>, i1 false)
  ret <2 x i5> %x
}

; gives: {127, -128, 3}
define <3 x i8> @saturating_sum() {
  %x = call <3 x i8> @llvm.sadd.sat.v3i8(<3 x i8> <i8 100, i8 -100, i8 1>, <3 x i8> <i8 100, i8 -100, i8 2>)
  ret <3 x i8> %x
}

; gives: {{44, 3}, {true, false}}
define { <2 x i8>, <2 x i1> } @overflow_in_one_lane() {
  %x = call { <2 x i8>, <2 x i1> } @llvm.uadd.with.overflow.v2i8(<2 x i8> <i8 200, i8 1>, <2 x i8> <i8 100, i8 2>)
  ret { <2 x i8>, <2 x i1> } %x
}

; gives: {52, 35, 35}
define <3 x i8> @funnel_shift_right() {
  %x = call <3 x i8> @llvm.fshr.v3i8(<3 x i8> <i8 18, i8 18, i8 18>, <3 x i8> <i8 52, i8 52, i8 52>, <3 x i8> <i8 0, i8 4, i8 12>)
  ret <3 x i8> %x
}

; gives: {-1, 0, 1}
define <3 x i2> @three_way_comparison_narrows() {
  %x = call <3 x i2> @llvm.scmp.v3i2.v3i32(<3 x i32> <i32 -1, i32 7, i32 1>, <3 x i32> <i32 1, i32 7, i32 -1>)
  ret <3 x i2> %x
}

; gives: {2, 4, -2}
define <3 x i32> @rounding_to_even() {
  %x = call <3 x double> @llvm.roundeven.v3f64(<3 x double> <double 2.5, double 3.5, double -2.5>)
  %y = fptosi <3 x double> %x to <3 x i32>
  ret <3 x i32> %y
}

; gives: {8, 27}
define <2 x i32> @one_exponent_for_all_lanes() {
  %x = call <2 x double> @llvm.powi.v2f64.i32(<2 x double> <double 2.0, double 3.0>, i32 3)
  %y = fptosi <2 x double> %x to <2 x i32>
  ret <2 x i32> %y
}

; gives: 1
define i32 @an_exponent_is_never_a_nan() {
  %x = call nnan double @llvm.powi.f64.i32(double 1.0, i32 -1)
  %y = fptosi double %x to i32
  ret i32 %y
}

; gives: 1000
define i32 @power_of_ten() {
  %x = call double @llvm.exp10.f64(double 3.0)
  %y = fptosi double %x to i32
  ret i32 %y
}

; gives: {4, poison}
define <2 x i32> @minnum_prefers_numbers() {
  %x = call <2 x double> @llvm.minnum.v2f64(<2 x double> <double 0x7FF8000000000000, double 0x7FF8000000000000>, <2 x double> <double 4.0, double 0x7FF8000000000000>)
  %y = fptosi <2 x double> %x to <2 x i32>
  ret <2 x i32> %y
}

; gives: poison
define i32 @minimum_prefers_nans() {
  %x = call double @llvm.minimum.f64(double 0x7FF8000000000000, double 4.0)
  %y = fptosi double %x to i32
  ret i32 %y
}

; gives: {4, -1073, 0}
define <3 x i32> @exponents() {
  %x = call { <3 x double>, <3 x i32> } @llvm.frexp.v3f64.v3i32(<3 x double> <double -12.0, double 0x0000000000000001, double 0.0>)
  %y = extractvalue { <3 x double>, <3 x i32> } %x, 1
  ret <3 x i32> %y
}

; gives: true
define i1 @mantissa() {
  %x = call { float, i32 } @llvm.frexp.f32.i32(float -12.0)
  %y = extractvalue { float, i32 } %x, 0
  %z = fcmp oeq float %y, -0.75
  ret i1 %z
}

; gives: {true, true}
define <2 x i1> @fractions() {
  %x = call { <2 x double>, <2 x double> } @llvm.modf.v2f64(<2 x double> <double -2.25, double 0x7FF0000000000000>)
  %y = extractvalue { <2 x double>, <2 x double> } %x, 0
  %z = fcmp oeq <2 x double> %y, <double -0.25, double 0.0>
  ret <2 x i1> %z
}

; gives: 1
define i32 @cosine_comes_second() {
  %x = call { double, double } @llvm.sincos.f64(double 0.0)
  %y = extractvalue { double, double } %x, 1
  %z = fptosi double %y to i32
  ret i32 %z
}

; gives: -3
define i64 @lround_goes_away_from_zero() {
  %x = call i64 @llvm.lround.i64.f64(double -2.5)
  ret i64 %x
}

; gives: -2
define i64 @lrint_goes_to_even() {
  %x = call i64 @llvm.lrint.i64.f64(double -2.5)
  ret i64 %x
}

; gives: 0
define i32 @lround_out_of_range_is_not_poison() {
  %x = call i32 @llvm.lround.i32.f64(double 1.0e20)
  %y = sub i32 %x, %x
  ret i32 %y
}

; gives: {127, -128, 0, -3}
define <4 x i8> @saturating_conversion() {
  %x = call <4 x i8> @llvm.fptosi.sat.v4i8.v4f64(<4 x double> <double 300.0, double -300.0, double 0x7FF8000000000000, double -3.5>)
  ret <4 x i8> %x
}

; gives: {true, false}
define <2 x i1> @class_of_each_lane() {
  %x = call <2 x i1> @llvm.is.fpclass.v2f64(<2 x double> <double -0.0, double 0.0>, i32 32)
  ret <2 x i1> %x
}

; gives: 24
define i8 @product_of_lanes() {
  %x = call i8 @llvm.vector.reduce.mul.v3i8(<3 x i8> <i8 2, i8 3, i8 4>)
  ret i8 %x
}

; gives: -1
define i8 @unsigned_maximum_of_lanes() {
  %x = call i8 @llvm.vector.reduce.umax.v3i8(<3 x i8> <i8 2, i8 -1, i8 4>)
  ret i8 %x
}

; gives: poison
define i8 @one_poison_lane_spoils_a_reduction() {
  %x = call i8 @llvm.vector.reduce.or.v2i8(<2 x i8> <i8 -1, i8 poison>)
  ret i8 %x
}

; gives: 1
define i32 @floats_are_summed_in_order() {
  %x = call double @llvm.vector.reduce.fadd.v3f64(double 1.0e20, <3 x double> <double 1.0, double -1.0e20, double 1.0>)
  %y = fptosi double %x to i32
  ret i32 %y
}

; gives: 7
define i32 @fmax_of_lanes_skips_nans() {
  %x = call double @llvm.vector.reduce.fmax.v3f64(<3 x double> <double 2.0, double 0x7FF8000000000000, double 7.0>)
  %y = fptosi double %x to i32
  ret i32 %y
}

; gives: {7, 40, 7, 7}
define <4 x i32> @disabled_lanes_may_lie_outside() {
  %p = getelementptr i32, ptr @numbers, i64 2
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> <i1 false, i1 true, i1 false, i1 false>, <4 x i32> splat (i32 7))
  ret <4 x i32> %x
}

; gives: an access to 4 bytes at offset 16 of 16 bytes
define <4 x i32> @enabled_lanes_may_not() {
  %p = getelementptr i32, ptr @numbers, i64 2
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> <i1 false, i1 true, i1 true, i1 false>, <4 x i32> splat (i32 7))
  ret <4 x i32> %x
}

; gives: a mask depends on poison
define <4 x i32> @poison_in_a_mask() {
  %p = getelementptr i32, ptr @numbers, i64 2
  %x = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> <i1 false, i1 poison, i1 false, i1 false>, <4 x i32> splat (i32 7))
  ret <4 x i32> %x
}

; gives: an access through a poison pointer
define <2 x i32> @masked_load_is_misaligned() {
  %p = getelementptr i32, ptr @numbers, i64 1
  %x = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> splat (i1 true), <2 x i32> poison)
  ret <2 x i32> %x
}

; gives: {1, 20, 30, 4}
define <4 x i32> @masked_store() {
  call void @llvm.masked.store.v4i32.p0(<4 x i32> <i32 1, i32 2, i32 3, i32 4>, ptr align 4 @numbers, <4 x i1> <i1 true, i1 false, i1 false, i1 true>)
  %x = load <4 x i32>, ptr @numbers
  ret <4 x i32> %x
}

; gives: {40, 7, 10}
define <3 x i32> @gather() {
  %p = getelementptr i32, ptr @numbers, <3 x i64> <i64 3, i64 100, i64 0>
  %x = call <3 x i32> @llvm.masked.gather.v3i32.v3p0(<3 x ptr> align 4 %p, <3 x i1> <i1 true, i1 false, i1 true>, <3 x i32> splat (i32 7))
  ret <3 x i32> %x
}

; gives: {10, 2, 30, 40}
define <4 x i32> @last_lane_of_a_scatter_wins() {
  %p = getelementptr i32, ptr @numbers, <3 x i64> <i64 1, i64 1, i64 2>
  call void @llvm.masked.scatter.v3i32.v3p0(<3 x i32> <i32 1, i32 2, i32 3>, <3 x ptr> align 4 %p, <3 x i1> <i1 true, i1 true, i1 false>)
  %x = load <4 x i32>, ptr @numbers
  ret <4 x i32> %x
}

; gives: 10
define i32 @masked_pointer_keeps_its_object() {
  %p = getelementptr i8, ptr @numbers, i64 7
  %q = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -16)
  %x = load i32, ptr %q
  ret i32 %x
}

; gives: 10
define i32 @relative_pointer() {
  %p = call ptr @llvm.load.relative.i32(ptr @relative, i32 4)
  %x = load i32, ptr %p
  ret i32 %x
}

; gives: {0, 9, 30, 0}
define <4 x i32> @atomic_updates_that_wrap_or_saturate() {
  %second = getelementptr i32, ptr @numbers, i64 1
  %third = getelementptr i32, ptr @numbers, i64 2
  %fourth = getelementptr i32, ptr @numbers, i64 3
  %a = atomicrmw uinc_wrap ptr @numbers, i32 10 monotonic
  %b = atomicrmw udec_wrap ptr %second, i32 9 monotonic
  %c = atomicrmw usub_cond ptr %third, i32 31 monotonic
  %d = atomicrmw usub_sat ptr %fourth, i32 41 monotonic
  %x = load <4 x i32>, ptr @numbers
  ret <4 x i32> %x
}

; gives: poison
define i8 @range_on_an_argument() {
  %x = call i8 @llvm.umin.i8(i8 range(i8 0, 4) 9, i8 1)
  ret i8 %x
}

; gives: cannot run @llvm.vscale
define i32 @no_scalable_vectors() {
  %x = call i32 @llvm.vscale.i32()
  ret i32 %x
}

; gives: cannot run @llvm.readcyclecounter
define i64 @not_in_the_table() {
  %x = call i64 @llvm.readcyclecounter()
  ret i64 %x
}

; gives: cannot run arithmetic on half
define i32 @other_formats() {
  %x = call i32 @llvm.lround.i32.f16(half 1.0)
  ret i32 %x
}
