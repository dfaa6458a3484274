; passes: memcpyopt,dse
; count: 1 call in @may_overlap
; count: 2 call in @source_changes
; count: 0 alloca in @built_in_place
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

define void @may_overlap(ptr %to, ptr %from) {
  %between = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %between, i64 16, i1 false)
  ret void
}

define void @source_changes(ptr %to, ptr %from) {
  %between = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %from, i64 16, i1 false)
  store i8 9, ptr %from
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %between, i64 16, i1 false)
  ret void
}

define void @built_in_place(ptr noalias sret([2 x i8]) align 1 %result, i8 %x) {
  %temporary = alloca [2 x i8], align 1
  %second = getelementptr i8, ptr %temporary, i64 1
  store i8 %x, ptr %temporary
  store i8 3, ptr %second
  call void @llvm.memcpy.p0.p0.i64(ptr %result, ptr %temporary, i64 2, i1 false)
  ret void
}
