; Poison and undef in registers.

; gives: poison
define i8 @signed_wrap() {
  %r = add nsw i8 127, 1
  ret i8 %r
}

; gives: 0
define i8 @unsigned_wrap_is_allowed() {
  %r = add nsw i8 -1, 1
  ret i8 %r
}

; gives: poison
define i7 @shift_too_far() {
  %r = lshr i7 1, 7
  ret i7 %r
}

; gives: poison
define i1 @different_signs() {
  %r = icmp samesign ult i8 1, -1
  ret i1 %r
}

; gives: {2, poison}
define <2 x i8> @one_lane() {
  %r = add nuw <2 x i8> <i8 1, i8 -1>, splat (i8 1)
  ret <2 x i8> %r
}

; gives: poison
define i8 @lane_out_of_range() {
  %r = extractelement <2 x i8> zeroinitializer, i32 2
  ret i8 %r
}

; gives: 3
define i8 @select_stops_poison() {
  %r = select i1 true, i8 3, i8 poison
  ret i8 %r
}

; gives: poison
define i8 @and_spreads_poison() {
  %r = and i8 poison, 0
  ret i8 %r
}

; gives: 0 with undef bits 0xf
define i8 @and_masks_undef() {
  %r = and i8 undef, 15
  ret i8 %r
}

; gives: 0
define i8 @nothing_is_less_than_zero() {
  %r = call i8 @llvm.umin.i8(i8 0, i8 undef)
  ret i8 %r
}

; gives: 0 with undef bits 0x1e
define i8 @rotate_moves_undef() {
  %low = and i8 undef, 15
  %r = call i8 @llvm.fshl.i8(i8 %low, i8 %low, i8 1)
  ret i8 %r
}

; gives: 16
define i8 @maximum_passes_over_undef() {
  %low = and i8 undef, 15
  %r = call i8 @llvm.umax.i8(i8 %low, i8 16)
  ret i8 %r
}

; gives: poison
define i8 @undef_may_wrap() {
  %r = add nuw i8 undef, 1
  ret i8 %r
}

; gives: true
define i1 @narrow_undef_cannot_wrap() {
  %wide = zext i4 undef to i8
  %sum = add nuw i8 %wide, 0
  %low = and i8 %sum, 31
  %r = icmp ult i8 %low, 32
  ret i1 %r
}

; gives: undef
define i1 @undef_comparison() {
  %r = icmp eq i8 undef, 1
  ret i1 %r
}

; gives: 0
define i8 @frozen_is_one_value() {
  %frozen = freeze i8 poison
  %r = sub i8 %frozen, %frozen
  ret i8 %r
}

; gives: poison
define i8 @float_out_of_range() {
  %r = fptoui double 256.0 to i8
  ret i8 %r
}

; gives: 0
define i8 @float_fraction_is_dropped() {
  %r = fptoui double -0.5 to i8
  ret i8 %r
}

; gives: poison
define i64 @not_a_number() {
  %nan = fdiv nnan double 0.0, 0.0
  %r = bitcast double %nan to i64
  ret i64 %r
}

; gives: 5
define i4 @lanes_as_bits() {
  %r = bitcast <4 x i1> <i1 1, i1 0, i1 1, i1 0> to i4
  ret i4 %r
}

; gives: poison
define i8 @least_has_no_size() {
  %r = call i8 @llvm.abs.i8(i8 -128, i1 true)
  ret i8 %r
}

; gives: {0, true}
define { i8, i1 } @overflow_is_reported() {
  %r = call { i8, i1 } @llvm.umul.with.overflow.i8(i8 16, i8 16)
  ret { i8, i1 } %r
}

; gives: -128
define i8 @saturation() {
  %r = call i8 @llvm.ssub.sat.i8(i8 -100, i8 100)
  ret i8 %r
}

; gives: 35
define i8 @funnel() {
  %r = call i8 @llvm.fshl.i8(i8 18, i8 52, i8 12)
  ret i8 %r
}

; gives: division by zero
define i8 @division_by_zero() {
  %r = urem i8 1, 0
  ret i8 %r
}

; gives: division by poison
define i8 @division_by_poison() {
  %r = udiv i8 1, poison
  ret i8 %r
}

; gives: division by undef
define i8 @division_by_undef() {
  %r = udiv i8 1, undef
  ret i8 %r
}

; gives: signed division overflows
define i8 @poison_may_be_least() {
  %r = srem i8 poison, -1
  ret i8 %r
}
