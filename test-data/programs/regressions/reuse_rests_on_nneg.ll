; The candidate equals the exit value only by its `nneg`, so that flag cannot be dropped.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
define i32 @f(i8 noundef %a, i1 noundef %use) noinline {
entry:
  %x = add i8 %a, 1
  %z = zext nneg i8 %x to i16
  %t = trunc i16 %z to i8
  %s = sext i8 %t to i32
  br label %h
h:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %use, label %u, label %latch
u:
  store volatile i32 %s, ptr @g
  br label %latch
latch:
  %y = zext i8 %x to i32
  %i.next = add i32 %i, 1
  %c = icmp ne i32 %i, %y
  br i1 %c, label %h, label %out
out:
  ret i32 %i
}
define i32 @main() {
  %r = call i32 @f(i8 -57, i1 false)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
