; passes: simplifycfg
; not-run: @f The interpreter has no convergence tokens.
; count: 1 br
; No convergent call may come before the token of what was a loop in its block.
declare void @g() convergent
define void @f() convergent {
entry:
  %e = call token @llvm.experimental.convergence.entry()
  br label %loop
loop:
  %t = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %e) ]
  call void @g() [ "convergencectrl"(token %t) ]
  br i1 false, label %loop, label %exit
exit:
  ret void
}
