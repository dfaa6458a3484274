; passes: always-inline
; count: 0 @llvm.stackrestore.p0 in @jumps
; count: 1 @llvm.stackrestore.p0 in @goes_on
; Nothing may come between a tail call and its `ret`, which frees the variable anyway.
declare void @use(ptr)
declare void @next()

define void @scratch(i8 %size) alwaysinline {
  %buffer = alloca i8, i8 %size
  call void @use(ptr %buffer)
  tail call void @next()
  ret void
}

define void @jumps(i8 %size) {
  tail call void @scratch(i8 %size)
  ret void
}

define void @goes_on(i8 %size) {
  tail call void @scratch(i8 %size)
  call void @next()
  ret void
}
