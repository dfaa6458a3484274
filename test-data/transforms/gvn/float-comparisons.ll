; passes: gvn
; count: 0 fcmp in @against_constants
; count: 2 fcmp in @implied
; count: 2 fcmp in @may_be_unordered
; count: 0 ashr
; call: @may_be_unordered(9221120237041090560, 0)

define i1 @against_constants(double %x) {
  %size = call double @llvm.fabs.f64(double %x)
  %negative = fcmp olt double %size, 0.0
  %beyond = fcmp ogt double %x, 0x7FF0000000000000
  %nan = fcmp une double 0x7FF8000000000000, %x
  %either = or i1 %negative, %beyond
  %result = xor i1 %either, %nan
  ret i1 %result
}

define i1 @implied(double %x, double %y) {
entry:
  %less = fcmp olt double %x, %y
  br i1 %less, label %done, label %not_less

not_less:
  %at_most = fcmp ole double %y, %x
  br i1 %at_most, label %done, label %neither

neither:
  %unordered = fcmp uno double %x, %y
  ret i1 %unordered

done:
  ret i1 false
}

define i1 @may_be_unordered(double %x, double %y) {
entry:
  %less = fcmp olt double %x, %y
  br i1 %less, label %done, label %not_less

not_less:
  %at_least = fcmp oge double %x, %y
  ret i1 %at_least

done:
  ret i1 false
}

define i8 @ones_stay_ones(i8 %amount) {
  %shifted = ashr i8 -1, %amount
  ret i8 %shifted
}
