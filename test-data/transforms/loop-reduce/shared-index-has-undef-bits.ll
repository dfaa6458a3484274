; passes: loop-reduce
; count: 1 freeze
; The addresses are used only when the stride does not matter. Their starts and their steps must
; take the same stride for it to cancel.
define void @f(ptr noundef %a, ptr noundef %b, ptr noundef %c, ptr noundef %d) {
entry:
  %slot = alloca i64
  %stride = load i64, ptr %slot
  br label %loop
loop:
  %i = phi i64 [ -1, %entry ], [ %next, %latch ]
  %offset = mul i64 %i, %stride
  %at.a = getelementptr i8, ptr %a, i64 %offset
  %at.b = getelementptr i8, ptr %b, i64 %offset
  %at.c = getelementptr i8, ptr %c, i64 %offset
  %at.d = getelementptr i8, ptr %d, i64 %offset
  %is.zero = icmp eq i64 %i, 0
  br i1 %is.zero, label %write, label %latch
write:
  store i8 1, ptr %at.a
  store i8 2, ptr %at.b
  store i8 3, ptr %at.c
  store i8 4, ptr %at.d
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp slt i64 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
