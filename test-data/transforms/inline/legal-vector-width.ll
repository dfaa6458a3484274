; passes: inline
; changes: yes
; The caller must keep a width below 512, or its parameter would come in one register and not in two.
target triple = "x86_64-unknown-linux-gnu"
define <16 x float> @same(<16 x float> %x) "target-cpu"="skylake-avx512" "min-legal-vector-width"="128" {
  ret <16 x float> %x
}
define <16 x float> @f(<16 x float> %x) "target-cpu"="skylake-avx512" "min-legal-vector-width"="0" {
  %y = call <16 x float> @same(<16 x float> %x)
  %z = fadd <16 x float> %y, %y
  ret <16 x float> %z
}
