; passes: sroa
; count: 0 alloca
; count: 0 inttoptr
; A pointer keeps its type through a variable that is only copied.
target datalayout = "e"

%span = type { ptr, i32 }

define i32 @f(ptr %p, i32 %n) {
  %first = alloca %span
  %between = alloca [16 x i8]
  %last = alloca %span
  store ptr %p, ptr %first
  %length = getelementptr %span, ptr %first, i32 0, i32 1
  store i32 %n, ptr %length
  call void @llvm.memcpy.p0.p0.i64(ptr %between, ptr %first, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %last, ptr %between, i64 16, i1 false)
  %span = load %span, ptr %last
  %start = extractvalue %span %span, 0
  %count = extractvalue %span %span, 1
  %value = load i32, ptr %start
  %result = add i32 %value, %count
  ret i32 %result
}

define void @fill_and_copy_out(ptr %out, i16 %x) {
  %v = alloca [12 x i8]
  call void @llvm.memset.p0.i64(ptr %v, i8 7, i64 12, i1 false)
  %field = getelementptr i8, ptr %v, i64 2
  store i16 %x, ptr %field
  call void @llvm.memcpy.p0.p0.i64(ptr %out, ptr %v, i64 12, i1 false)
  ret void
}

define i32 @overlapping_move(ptr %in) {
  %v = alloca [3 x i32]
  call void @llvm.memcpy.p0.p0.i64(ptr %v, ptr %in, i64 12, i1 false)
  %second = getelementptr i32, ptr %v, i64 1
  %third = getelementptr i32, ptr %v, i64 2
  call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %v, i64 8, i1 false)
  %result = load i32, ptr %third
  ret i32 %result
}
