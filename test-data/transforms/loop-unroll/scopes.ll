; passes: loop-unroll
; remark: unrolled completely
; Each copy declares a scope of its own.
declare void @llvm.experimental.noalias.scope.decl(metadata)

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %here = getelementptr i8, ptr %p, i64 %i
  %there = getelementptr i8, ptr %p, i64 %next
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %byte = load i8, ptr %here, !noalias !2
  store i8 %byte, ptr %there, !alias.scope !2
  %more = icmp ne i64 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}
!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
