; passes: inline
; count: 1 @barrier in @f
; count: 1 inttoptr in @f
; remark: it is `convergent`, and the caller has tokens
; not-run: @via it calls its argument
; not-run: @f the interpreter has no convergence tokens
; Through a pointer the call needs no token. A direct call would, and so would the barrier's copy.
declare void @barrier() convergent
declare token @llvm.experimental.convergence.anchor()
define void @target() convergent {
  call void @barrier()
  ret void
}
define void @via(ptr %f) {
  call void %f()
  ret void
}
define void @f() convergent {
  %token = call token @llvm.experimental.convergence.anchor()
  call void @barrier() [ "convergencectrl"(token %token) ]
  call void @via(ptr @target)
  ret void
}
