; The length is poison and never used. Frozen, it need not be in its range.
declare i32 @printf(ptr, ...)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
@len = global i32 1000
define i32 @f(i1 noundef %use, i32 noundef %n) noinline {
entry:
  %len = load i32, ptr @len, !range !0
  br label %h
h:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  %a = icmp ult i32 %i, 20
  br i1 %a, label %b, label %out
b:
  store volatile i32 %i, ptr @g
  br i1 %use, label %chk, label %latch
chk:
  %c = icmp ult i32 %i, %len
  br i1 %c, label %latch, label %out
latch:
  %i.next = add i32 %i, 1
  %d = icmp ult i32 %i.next, %n
  br i1 %d, label %h, label %out
out:
  %r = phi i32 [ %i, %h ], [ -1, %chk ], [ -2, %latch ]
  ret i32 %r
}
define i32 @main() {
  %r = call i32 @f(i1 false, i32 100)
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  ret i32 0
}
!0 = !{i32 0, i32 16}
