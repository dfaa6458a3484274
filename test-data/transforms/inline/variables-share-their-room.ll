; passes: always-inline,simplifycfg
; count: 1 br in @known_sizes
; count: 2 @llvm.lifetime.end.p0 in @open_ends
; A copy in the entry block is static. Unless its lifetime ends, the frame holds all of them at once.
declare void @llvm.lifetime.start.p0(ptr)

define void @use(ptr %place) noinline {
  store i8 1, ptr %place
  ret void
}

define void @scratch(i8 %size) alwaysinline {
  %buffer = alloca i8, i8 %size
  call void @use(ptr %buffer)
  ret void
}

define void @known_sizes() {
  call void @scratch(i8 100)
  call void @scratch(i8 120)
  ret void
}

define void @only_starts() alwaysinline {
  %buffer = alloca [100 x i8]
  call void @llvm.lifetime.start.p0(ptr %buffer)
  call void @use(ptr %buffer)
  ret void
}

define void @open_ends() {
  call void @only_starts()
  call void @only_starts()
  ret void
}
