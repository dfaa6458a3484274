; passes: simplifycfg
; count: 0 !llvm.loop
; The inner loop runs once. Its promise to end must not pass to the outer loop.
define void @f(ptr %p) {
entry:
  br label %outer
outer:
  %value = load i32, ptr %p
  %stop = icmp ne i32 %value, 3
  br i1 %stop, label %exit, label %inner
inner:
  br i1 false, label %inner, label %outer, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
