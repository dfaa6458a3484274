; passes: inline
; count: 0 @through in @f
; count: 4 inttoptr in @f
; count: 1 @plain in @f
; not-run: @signed the interpreter has no signed pointers
; not-run: @through it calls its argument
; Each of the first four calls verifies through a pointer, but would not if it named its function.
declare void @plain(ptr)
declare void @unsigned(ptr)
declare void @fails(ptr swifterror)
declare void @pops(ptr inalloca(i32))
declare void @prepared(ptr preallocated(i32))

define void @signed(ptr %function, ptr %p) {
  call void %function(ptr %p) [ "ptrauth"(i32 0, i64 0) ]
  ret void
}

define void @through(ptr %function, ptr %p) {
  call void %function(ptr %p)
  ret void
}

define void @f(ptr %p) {
  %variable = alloca i32
  call void @signed(ptr @unsigned, ptr %p)
  call void @through(ptr @fails, ptr %p)
  call void @through(ptr @pops, ptr %variable)
  call void @through(ptr @prepared, ptr %p)
  call void @through(ptr @plain, ptr %p)
  ret void
}
