; passes: instsimplify
; count: 0 call
; count: 1 label %usual, label %rare, !prof !{!"branch_weights", i32 2000, i32 1}
define i32 @f(i1 %fine) {
entry:
  %failed = xor i1 %fine, true
  %hinted = call i1 @llvm.expect.i1(i1 %failed, i1 false)
  br i1 %hinted, label %rare, label %usual
rare:
  ret i32 1
usual:
  ret i32 0
}
