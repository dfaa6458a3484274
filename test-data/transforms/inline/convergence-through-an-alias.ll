; passes: inline
; changes: no
; remark: it is `convergent`, and the caller has tokens
; not-run: @f the interpreter has no convergence tokens
; The copy of the barrier would have no token, in a function whose other barrier has one.
declare void @barrier() convergent
declare token @llvm.experimental.convergence.entry()

@other_name = alias void (), ptr @waits

define void @waits() convergent {
  call void @barrier()
  ret void
}

define void @f() convergent {
  %token = call token @llvm.experimental.convergence.entry()
  call void @barrier() [ "convergencectrl"(token %token) ]
  call void @other_name()
  ret void
}
