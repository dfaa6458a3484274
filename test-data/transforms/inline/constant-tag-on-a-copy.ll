; passes: inline
; count: 0 !tbaa in @twice
; A tag may say that memory is constant, but the copy of a `byval` argument is written at each call.
define i32 @first(ptr byval([8 x i32]) align 4 %p, i64 %i) {
  %address = getelementptr i32, ptr %p, i64 %i
  %element = load i32, ptr %address, !tbaa !0
  ret i32 %element
}
define i32 @twice(ptr %p, i64 %i) {
  %old = call i32 @first(ptr byval([8 x i32]) align 4 %p, i64 %i)
  store i32 7, ptr %p
  %new = call i32 @first(ptr byval([8 x i32]) align 4 %p, i64 %i)
  %sum = add i32 %old, %new
  ret i32 %sum
}
!0 = !{!1, !1, i64 0, i64 1}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
