; passes: always-inline
; changes: no
; remark: it has a `byval` parameter of no fixed size
define i32 @first(ptr byval(<vscale x 4 x i32>) %p) alwaysinline {
  %lane = load i32, ptr %p
  ret i32 %lane
}

define i32 @f(ptr %p) {
  %lane = call i32 @first(ptr byval(<vscale x 4 x i32>) %p)
  ret i32 %lane
}
