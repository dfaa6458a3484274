; passes: function-attrs
; A volatile access captures its address, so only the plain fill has `captures(none)`.
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)

define void @plain(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 false)
  ret void
}

define void @volatile(ptr %p) {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 4, i1 true)
  ret void
}
