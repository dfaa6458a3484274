; passes: inline
; count: 0 !tbaa in @twice
; count: 0 !invariant.load in @twice
; A call may say that what it reads is constant, but the copy of a `byval` argument is written anew.
declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)

define i32 @peek(ptr %p) noinline {
  %element = load i32, ptr %p
  ret i32 %element
}

define i32 @first(ptr byval([4 x i32]) align 4 %p, <4 x i1> %mask) alwaysinline {
  %tagged = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %mask, <4 x i32> zeroinitializer), !tbaa !0
  %invariant = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 4 %p, <4 x i1> %mask, <4 x i32> %tagged), !invariant.load !{}
  %lane = extractelement <4 x i32> %invariant, i32 0
  %peeked = call i32 @peek(ptr %p), !tbaa !0
  %sum = add i32 %lane, %peeked
  ret i32 %sum
}

define i32 @twice(ptr %p, <4 x i1> %mask) {
  %old = call i32 @first(ptr byval([4 x i32]) align 4 %p, <4 x i1> %mask)
  store i32 7, ptr %p
  %new = call i32 @first(ptr byval([4 x i32]) align 4 %p, <4 x i1> %mask)
  %sum = add i32 %old, %new
  ret i32 %sum
}

!0 = !{!1, !1, i64 0, i64 1}
!1 = !{!"int", !2, i64 0}
!2 = !{!"root"}
