; passes: function-attrs,gvn,dse
; count: 1 load in @f
; count: 1 @set in @thunk
; The thunk has no pointer parameter, and yet writes through a pointer that it is given.
declare void @set(i32, ...) nounwind willreturn memory(argmem: write)

define void @thunk(i32 %count, ...) {
  musttail call void (i32, ...) @set(i32 %count, ...)
  ret void
}

define i32 @f() {
  %slot = alloca i32
  store i32 0, ptr %slot
  call void (i32, ...) @thunk(i32 1, ptr %slot)
  %result = load i32, ptr %slot
  ret i32 %result
}
