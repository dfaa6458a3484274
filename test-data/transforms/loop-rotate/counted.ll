; passes: loop-rotate
; remark: moved the test to the bottom
; count: 1 label %body, label %exit, !llvm.loop !0
define i32 @f(ptr %p, i8 %n) {
entry:
  br label %test
test:
  %i = phi i8 [ 0, %entry ], [ %next, %body ]
  %a = phi i32 [ 1, %entry ], [ %b, %body ]
  %b = phi i32 [ 2, %entry ], [ %seen, %body ]
  %seen = load i32, ptr %p
  %more = icmp slt i8 %i, %n
  br i1 %more, label %body, label %exit
body:
  %sum = add i32 %seen, %a
  store i32 %sum, ptr %p
  %next = add nsw i8 %i, 1
  br label %test, !llvm.loop !0
exit:
  %result = sub i32 %a, %seen
  ret i32 %result
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
