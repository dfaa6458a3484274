; The bound of the latch is poison, so its flags say nothing before the latch is reached.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
define i32 @f(i32 noundef %n, i32 noundef %m, i32 noundef %x) noinline {
entry:
  %d = sub nuw i32 %n, %m
  %k = and i32 %d, %x
  br label %h
h:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %s = add nuw i32 %i, %m
  %a = icmp ule i32 %s, %n
  br i1 %a, label %latch, label %out
latch:
  store volatile i32 %i, ptr @g
  %i.next = add i32 %i, 1
  %c = icmp ne i32 %i, %k
  br i1 %c, label %h, label %out
out:
  %r = phi i32 [ 1, %h ], [ 2, %latch ]
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @f(i32 3, i32 5, i32 1)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
