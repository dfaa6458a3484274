; passes: tailcallelim
; remark: turned into a loop
; count: 0 !noalias
; call: @swap(buffer0, buffer1, 2)
; The two pointers are apart in each call, but one call loads what the last has stored.

define void @swap(ptr %from, ptr %to, i2 %left) {
entry:
  %x = load i32, ptr %from, !noalias !0
  store i32 %x, ptr %to, !alias.scope !0
  %more = icmp ne i2 %left, 0
  br i1 %more, label %again, label %done
again:
  %fewer = add i2 %left, -1
  call void @swap(ptr %to, ptr %from, i2 %fewer)
  ret void
done:
  ret void
}

!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
