; passes: licm
; The address ends up inside `@g`, but is poison, so the load must stay behind its condition.
@g = global [4 x i32] zeroinitializer, align 4
define i32 @f(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  br i1 %c, label %then, label %latch
then:
  %far = getelementptr inbounds i8, ptr @g, i64 400
  %p = getelementptr inbounds i32, ptr %far, i64 -100
  %v = load i32, ptr %p, align 4
  br label %latch
latch:
  %s = phi i32 [%v, %then], [1, %loop]
  %n = add i32 %i, 1
  %d = icmp eq i32 %n, 3
  br i1 %d, label %exit, label %loop
exit:
  ret i32 %s
}
