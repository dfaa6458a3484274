; passes: instsimplify
; The weights would speak of the wrong arms.
define i32 @prof(i1 %c, i32 %a, i32 %b) {
  %n = xor i1 %c, true
  %s = select i1 %n, i32 %a, i32 %b, !prof !{!"branch_weights", i32 1, i32 99}
  ret i32 %s
}
