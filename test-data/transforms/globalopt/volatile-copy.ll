; passes: globalopt
; changes: no
; A debugger or a device may write what is read with a volatile copy.
@settings = internal global [2 x i32] [i32 1, i32 2]

define void @f(ptr %p) {
  call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr @settings, i64 8, i1 true)
  ret void
}
