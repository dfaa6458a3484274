; passes: inline
; count: 0 @llvm.lifetime.end.p0 in @jumps
; count: 2 @llvm.lifetime.end.p0 in @goes_on
; LLVM makes no jump of a tail call if a marker and then a branch lie between it and its `ret`.
declare void @use(ptr)
declare void @left(i1)
declare void @right(i1)

define void @chooses(i1 %which) {
  %variable = alloca i32
  call void @llvm.lifetime.start.p0(ptr %variable)
  call void @use(ptr %variable)
  br i1 %which, label %one, label %other

one:
  tail call void @left(i1 %which)
  ret void

other:
  tail call void @right(i1 %which)
  ret void
}

define void @jumps(i1 %which) {
  tail call void @chooses(i1 %which)
  ret void
}

define void @goes_on(i1 %which) {
  tail call void @chooses(i1 %which)
  call void @left(i1 %which)
  ret void
}
