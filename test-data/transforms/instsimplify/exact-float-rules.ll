; passes: instsimplify
; count: 2 fmul
; count: 3 fdiv
; count: 0 fneg
; A reciprocal must be exact, and not a denormal.

define double @by_eight(double %x) {
  %y = fdiv double %x, -8.0
  ret double %y
}

define float @by_a_half(float %x) {
  %y = fdiv float %x, 0.5
  ret float %y
}

define double @by_three(double %x) {
  %y = fdiv double %x, 3.0
  ret double %y
}

define double @by_zero(double %x) {
  %y = fdiv double %x, 0.0
  ret double %y
}

define float @by_the_greatest_power(float %x) {
  %y = fdiv float %x, 0x47E0000000000000
  ret float %y
}

define double @negated_twice(double %x) {
  %minus = fneg double %x
  %y = fneg double %minus
  ret double %y
}
