; passes: sroa
; changes: no
define i32 @indexed(i1 %which) {
  %v = alloca [2 x i32]
  store i64 -2, ptr %v, align 4
  %index = zext i1 %which to i64
  %address = getelementptr i32, ptr %v, i64 %index
  %result = load i32, ptr %address
  ret i32 %result
}

; These bytes may be parts of pointers, or partly poison.
define void @passing_through(ptr %to, ptr %from) {
  %v = alloca [16 x i8]
  call void @llvm.memcpy.p0.p0.i64(ptr %v, ptr %from, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %v, i64 16, i1 false)
  ret void
}

define i32 @volatile_copy(ptr %from) {
  %v = alloca i32
  call void @llvm.memcpy.p0.p0.i64(ptr %v, ptr %from, i64 4, i1 true)
  %result = load i32, ptr %v
  ret i32 %result
}
