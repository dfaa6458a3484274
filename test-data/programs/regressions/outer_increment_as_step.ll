; The outer increment is poison while its phi is not, so a new inner counter must not step by it.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
define void @f(i32 noundef %s, i32 noundef %n, i32 noundef %m) noinline {
entry:
  br label %outer
outer:
  %o = phi i32 [ %s, %entry ], [ %o.next, %latch ]
  %o.next = add nsw i32 %o, 1
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %w = add i32 %o, 1
  %v = mul i32 %j, %w
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %v)
  %j.next = add i32 %j, 1
  %c = icmp ult i32 %j.next, %m
  br i1 %c, label %inner, label %latch
latch:
  %d = icmp ne i32 %o, %n
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define i32 @main() {
  call void @f(i32 2147483647, i32 2147483647, i32 2)
  ret i32 0
}
