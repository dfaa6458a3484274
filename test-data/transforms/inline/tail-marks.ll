; passes: inline
; count: 1 tail in @jumps
; count: 1 tail in @goes_on
; count: 0 @must_hand_on in @goes_on
; count: 0 tail in @lends
; A tail call of a tail call is still one. Any other call may hand on a variable of its caller.
declare void @next(ptr)

define void @hands_on(ptr %p) {
  tail call void @next(ptr %p)
  ret void
}

define void @must_hand_on(ptr %p) {
  musttail call void @next(ptr %p)
  ret void
}

define void @jumps(ptr %p) {
  tail call void @hands_on(ptr %p)
  ret void
}

define void @goes_on(ptr %p) {
  tail call void @must_hand_on(ptr %p)
  call void @next(ptr %p)
  ret void
}

define void @lends() {
  %variable = alloca i32
  store i32 0, ptr %variable
  call void @hands_on(ptr %variable)
  ret void
}
