; passes: inline
; count: 1 @must_hand_on in @jumps
; count: 1 @hands_on in @jumps_too
; count: 0 @hands_on in @goes_on
; remark: it hands on a `byval` parameter in a chain of tail calls
; LLVM makes no jump of a tail call that takes its `byval` argument from a variable.
declare void @next(ptr byval([4 x i64]) align 8)
declare void @work()

define void @must_hand_on(ptr byval([4 x i64]) align 8 %p) {
  musttail call void @next(ptr byval([4 x i64]) align 8 %p)
  ret void
}

define void @hands_on(ptr byval([4 x i64]) align 8 %p) {
  tail call void @next(ptr byval([4 x i64]) align 8 %p)
  ret void
}

define void @jumps(ptr byval([4 x i64]) align 8 %p) {
  tail call void @must_hand_on(ptr byval([4 x i64]) align 8 %p)
  ret void
}

define void @jumps_too(ptr byval([4 x i64]) align 8 %p) {
  tail call void @hands_on(ptr byval([4 x i64]) align 8 %p)
  ret void
}

define void @goes_on(ptr byval([4 x i64]) align 8 %p) {
  tail call void @hands_on(ptr byval([4 x i64]) align 8 %p)
  call void @work()
  ret void
}
