; passes: inline
; count: 0 !invariant.load in @twice
; The copy of a `byval` argument is written at each call.
define i32 @first(ptr byval([8 x i32]) align 4 %p) {
  %element = load i32, ptr %p, !invariant.load !{}
  ret i32 %element
}

define i32 @twice(ptr %p) {
  %old = call i32 @first(ptr byval([8 x i32]) align 4 %p)
  store i32 7, ptr %p
  %new = call i32 @first(ptr byval([8 x i32]) align 4 %p)
  %sum = add i32 %old, %new
  ret i32 %sum
}
