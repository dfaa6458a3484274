; passes: inline
; count: 0 !invariant.load in @twice
; not-run: @first it calls its argument
; The load comes in a later round than the copy, and reaches it through a call.
declare ptr @llvm.ptrmask.p0.i64(ptr, i64)

define i32 @get(ptr %p, i64 %i) {
  %address = getelementptr i32, ptr %p, i64 %i
  %element = load i32, ptr %address, !invariant.load !{}
  ret i32 %element
}

define i32 @first(ptr byval([8 x i32]) align 4 %p, ptr %f, i64 %i, i64 %mask) {
  %from = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 %mask)
  %element = call i32 %f(ptr %from, i64 %i)
  ret i32 %element
}

define i32 @twice(ptr %p, i64 %i, i64 %mask) {
  %old = call i32 @first(ptr byval([8 x i32]) align 4 %p, ptr @get, i64 %i, i64 %mask)
  store i32 7, ptr %p
  %new = call i32 @first(ptr byval([8 x i32]) align 4 %p, ptr @get, i64 %i, i64 %mask)
  %sum = add i32 %old, %new
  ret i32 %sum
}
