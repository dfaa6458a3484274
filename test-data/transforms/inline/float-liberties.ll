; passes: always-inline
; count: 0 call
; The comparison must still tell a NaN from a number, so @f keeps only what both functions allow.

define i1 @equal(double %x, double %y) alwaysinline "no-infs-fp-math"="true" {
  %same = fcmp oeq double %x, %y
  ret i1 %same
}

define i1 @f(double %x, double %y) "no-infs-fp-math"="true" "no-nans-fp-math"="true" {
  %same = call i1 @equal(double %x, double %y)
  ret i1 %same
}
