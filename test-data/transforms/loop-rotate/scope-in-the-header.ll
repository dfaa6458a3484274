; passes: loop-rotate
; count: 0 !alias.scope
; count: 0 !noalias
; count: 0 call
; The scope would come to join the body of one iteration to the header of the next.
define void @f(ptr %p) {
entry:
  br label %test
test:
  %at = phi ptr [ %p, %entry ], [ %next, %body ]
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %value = load i32, ptr %at, !alias.scope !2
  %more = icmp ne i32 %value, 0
  br i1 %more, label %body, label %exit
body:
  %next = getelementptr i32, ptr %at, i64 1
  %less = sub i32 %value, 1
  store i32 %less, ptr %next, !noalias !2
  br label %test
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
