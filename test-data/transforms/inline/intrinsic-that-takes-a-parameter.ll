; passes: inline
; changes: no
; remark: it has a call that must not be duplicated
; not-run: @starts the interpreter has no lanes to turn on
; not-run: @f the interpreter has no lanes to turn on
; The intrinsic verifies only if it takes an `inreg` parameter of the function that it is in.
declare void @llvm.amdgcn.init.exec.from.input(i32, i32 immarg) convergent nounwind

define void @starts(i32 inreg %lanes) convergent {
  call void @llvm.amdgcn.init.exec.from.input(i32 %lanes, i32 0)
  ret void
}

define void @f(i32 %lanes) convergent {
  call void @starts(i32 inreg %lanes)
  ret void
}
