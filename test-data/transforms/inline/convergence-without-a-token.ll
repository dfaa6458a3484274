; passes: inline
; count: 1 @uncontrolled in @controlled
; not-run: @controlled it has tokens
; Either all convergent calls of a function have a token, or none has.
declare void @barrier() convergent

define void @uncontrolled() {
  call void @barrier()
  ret void
}

define void @controlled() convergent {
  %token = call token @llvm.experimental.convergence.anchor()
  call void @barrier() [ "convergencectrl"(token %token) ]
  call void @uncontrolled()
  ret void
}
