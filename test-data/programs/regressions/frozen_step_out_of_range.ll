; The step is poison and never used. Frozen, it need not be in its range.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
@k = global i32 0
define i32 @f(i32 noundef %n0, i32 noundef %s) noinline {
entry:
  %n = and i32 %n0, 1023
  %k = load i32, ptr @k, !range !0
  br label %h
h:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %t = phi i32 [ 0, %entry ], [ %t.next, %latch ]
  %a = icmp ult i32 %i, %n
  br i1 %a, label %latch, label %out
latch:
  %i.next = add nuw i32 %i, %k
  %t.next = add i32 %t, 1
  br label %h
out:
  ret i32 %t
}
define i32 @main() {
  %r = call i32 @f(i32 0, i32 0)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
!0 = !{i32 1, i32 16}
