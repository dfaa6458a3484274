; passes: licm
; remark: kept memory in 1 register
; call: @f(buffer0+0, 0)
; Both addresses are the same number, but that of the store is poison, and the store need not run.
define i32 @f(ptr %p, i1 %c) {
entry:
  %far = getelementptr i8, ptr %p, i64 40000
  %promised = getelementptr inbounds i8, ptr %far, i64 -40000
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %old = load i32, ptr %p
  br i1 %c, label %then, label %latch
then:
  store i32 %i, ptr %promised
  br label %latch
latch:
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 3
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %old
}
