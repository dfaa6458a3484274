; The inner step is poison but never taken, so a new outer counter must not step by it.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
define i32 @f(i32 noundef %s, i32 noundef %a, i32 noundef %b, i32 noundef %n) noinline {
entry:
  %k = add nsw i32 %a, %b
  br label %outer
outer:
  %o = phi i32 [ %n, %entry ], [ %o.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %v = phi i32 [ %s, %outer ], [ %v.next, %inner ]
  %v.next = add i32 %v, %k
  %j.next = add i32 %j, 1
  %c = icmp ne i32 %j, %o
  br i1 %c, label %inner, label %latch
latch:
  %r = phi i32 [ %v, %inner ]
  store i32 %r, ptr @g
  %o.next = add i32 %o, -1
  %d = icmp ne i32 %o, 0
  br i1 %d, label %outer, label %exit
exit:
  %x = load i32, ptr @g
  ret i32 %x
}
define i32 @main() {
  %r = call i32 @f(i32 7, i32 2147483647, i32 1, i32 1)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
