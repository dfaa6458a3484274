; passes: gvn
; count: 1 fptrunc
; count: 0 !fpmath
define float @f(double %x, ptr %out) {
  %rough = fptrunc double %x to float, !fpmath !{float 2.5}
  store float %rough, ptr %out
  %exact = fptrunc double %x to float
  ret float %exact
}
