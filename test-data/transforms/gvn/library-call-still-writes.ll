; passes: function-attrs,gvn
; count: 2 load
; count: 1 @llvm.memmove.p0.p0.i64
; The call becomes an intrinsic during the walk, and overwrites what the first load has read.
target datalayout = "e-i64:64-n8:16:32:64"

declare ptr @memmove(ptr, ptr, i64)

define i32 @f(ptr %to, ptr %from) {
  %before = load i32, ptr %to
  %same = call ptr @memmove(ptr %to, ptr %from, i64 32)
  %after = load i32, ptr %to
  %change = sub i32 %after, %before
  ret i32 %change
}
