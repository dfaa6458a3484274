; passes: loop-rotate
; remark: moved the code after the test ahead of it, so that the test is last
; count: 1 load
define ptr @f(ptr %p) {
entry:
  br label %loop
loop:
  %at = phi ptr [ %p, %entry ], [ %next, %step ]
  %value = load i32, ptr %at
  %end = icmp eq i32 %value, 0
  br i1 %end, label %exit, label %step
step:
  %next = getelementptr inbounds i32, ptr %at, i64 1
  br label %loop
exit:
  ret ptr %at
}
