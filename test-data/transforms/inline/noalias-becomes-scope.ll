; passes: inline,licm
; remark: hoisted 1 instruction
; count: 1 @llvm.experimental.noalias.scope.decl in @f
; note: Only the callee's promise lets the load leave the loop.
define internal void @fill(ptr noalias %to, ptr %value) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %x = load i8, ptr %value
  %at = getelementptr i8, ptr %to, i64 %i
  store i8 %x, ptr %at
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @f(ptr %to, ptr %value) {
  call void @fill(ptr %to, ptr %value)
  ret void
}
