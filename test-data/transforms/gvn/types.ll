; passes: gvn
; count: 0 load in @int_and_float
; count: 0 load in @two_fields
; count: 1 load in @int_and_char
; count: 1 load in @field_and_int
; count: 1 load in @other_language
; The interpreter does not check types, so the pointers come from offsets that never meet.
define i32 @int_and_float(ptr %p) {
  %q = call ptr @after(ptr %p)
  store i32 5, ptr %p, !tbaa !10
  store float 1.0, ptr %q, !tbaa !11
  %result = load i32, ptr %p, !tbaa !10
  ret i32 %result
}

define i32 @two_fields(ptr %p) {
  %q = call ptr @after(ptr %p)
  store i32 5, ptr %p, !tbaa !13
  store i32 6, ptr %q, !tbaa !14
  %result = load i32, ptr %p, !tbaa !13
  ret i32 %result
}

define i32 @int_and_char(ptr %p, ptr %q) {
  store i32 5, ptr %p, !tbaa !10
  store i8 1, ptr %q, !tbaa !12
  %result = load i32, ptr %p, !tbaa !10
  ret i32 %result
}

define i32 @field_and_int(ptr %p, ptr %q) {
  store i32 5, ptr %p, !tbaa !14
  store i32 6, ptr %q, !tbaa !10
  %result = load i32, ptr %p, !tbaa !14
  ret i32 %result
}

define i32 @other_language(ptr %p, ptr %q) {
  store i32 5, ptr %p, !tbaa !10
  store float 1.0, ptr %q, !tbaa !15
  %result = load i32, ptr %p, !tbaa !10
  ret i32 %result
}

define ptr @after(ptr %p) {
  %result = getelementptr i32, ptr %p, i64 1
  ret ptr %result
}

!0 = !{!"C"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!"Fortran"}
!6 = !{!"real", !5, i64 0}
!10 = !{!2, !2, i64 0}
!11 = !{!3, !3, i64 0}
!12 = !{!1, !1, i64 0}
!13 = !{!4, !2, i64 0}
!14 = !{!4, !2, i64 4}
!15 = !{!6, !6, i64 0}
