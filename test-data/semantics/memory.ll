; Objects, their bounds and their lifetimes.

@fixed = constant i32 7

declare ptr @malloc(i64)
declare void @free(ptr)

define ptr @dangling() {
  %local = alloca i32
  ret ptr %local
}

; gives: undef
define i32 @unwritten() {
  %p = alloca [2 x i32], align 4
  %r = load i32, ptr %p
  ret i32 %r
}

; gives: {poison, 0}
define <2 x i16> @beside_a_poison_byte() {
  %p = alloca [2 x i32], align 4
  store i32 0, ptr %p
  store i8 poison, ptr %p
  %r = load <2 x i16>, ptr %p
  ret <2 x i16> %r
}

; gives: an access to 4 bytes at offset 8 of 8 bytes
define void @beyond_the_end() {
  %p = alloca [2 x i32], align 4
  %q = getelementptr inbounds i32, ptr %p, i64 2
  store i32 0, ptr %q
  ret void
}

; gives: poison
define ptr @out_of_bounds() {
  %p = alloca [2 x i32], align 4
  %r = getelementptr inbounds i32, ptr %p, i64 3
  ret ptr %r
}

; gives: poison
define ptr @out_and_back() {
  %p = alloca [2 x i32], align 4
  %r = getelementptr inbounds [2 x i32], ptr %p, i64 2, i64 -4
  ret ptr %r
}

; gives: undef
define i32 @out_and_back_without_a_promise() {
  %p = alloca [2 x i32], align 4
  %q = getelementptr [2 x i32], ptr %p, i64 2, i64 -4
  %r = load i32, ptr %q
  ret i32 %r
}

; gives: poison
define ptr @unsigned_step_back() {
  %p = alloca [2 x i32], align 4
  %r = getelementptr nuw i8, ptr %p, i64 -1
  ret ptr %r
}

; gives: of 8 bytes
define void @into_another_object() {
  %p = alloca [2 x i32], align 4
  %other = alloca i32
  %from = ptrtoint ptr %p to i64
  %to = ptrtoint ptr %other to i64
  %gap = sub i64 %to, %from
  %q = getelementptr i8, ptr %p, i64 %gap
  store i8 0, ptr %q
  ret void
}

; gives: 7
define i32 @through_an_integer() {
  %address = ptrtoint ptr @fixed to i64
  %p = inttoptr i64 %address to ptr
  %r = load i32, ptr %p
  ret i32 %r
}

; gives: not aligned to 8 bytes
define void @misaligned() {
  %p = alloca [2 x i32], align 4
  store i64 0, ptr %p, align 8
  ret void
}

; gives: a store to a constant
define void @store_to_constant() {
  store i32 7, ptr @fixed
  ret void
}

; gives: through a null pointer
define i8 @null_load() {
  %r = load i8, ptr null
  ret i8 %r
}

; gives: poison
define i32 @loaded_out_of_range() {
  %r = load i32, ptr @fixed, !range !{i32 0, i32 7}
  ret i32 %r
}

; gives: an object that has ended
define void @after_return() {
  %p = call ptr @dangling()
  store i8 0, ptr %p
  ret void
}

; gives: not a live allocation
define void @double_free() {
  %p = call ptr @malloc(i64 1)
  call void @free(ptr %p)
  call void @free(ptr %p)
  ret void
}

; gives: outside its lifetime
define void @store_before_lifetime() {
  %p = alloca [2 x i32], align 4
  store i8 0, ptr %p
  call void @llvm.lifetime.start.p0(ptr %p)
  ret void
}

; gives: poison
define i8 @load_after_lifetime() {
  %p = alloca [2 x i32], align 4
  store i8 0, ptr %p
  call void @llvm.lifetime.end.p0(ptr %p)
  %r = load i8, ptr %p
  ret i8 %r
}

; gives: overlap
define void @overlapping_copy() {
  %p = alloca [2 x i32], align 4
  %q = getelementptr i8, ptr %p, i64 1
  call void @llvm.memcpy.p0.p0.i64(ptr %q, ptr %p, i64 2, i1 false)
  ret void
}

; gives: void
define void @empty_copy() {
  call void @llvm.memcpy.p0.p0.i64(ptr null, ptr poison, i64 0, i1 false)
  ret void
}
