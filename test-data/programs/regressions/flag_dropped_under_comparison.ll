; Folding the comparison trusts `nsw`, which reusing the select drops.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
declare i32 @printf(ptr, ...)
declare i32 @llvm.smax.i32(i32, i32)
@fmt = constant [4 x i8] c"%d\0A\00"
@g = global i32 0
@arr = global [4 x i8] zeroinitializer
define void @f(i32 noundef %s, i32 noundef %k, i1 noundef %use) noinline {
entry:
  br label %outer
outer:
  %i = phi i32 [ %s, %entry ], [ %i.next, %latch ]
  %t = phi i32 [ 0, %entry ], [ %t.next, %latch ]
  %x = add nsw i32 %i, 5
  %cm = icmp sgt i32 %x, %i
  %m = select i1 %cm, i32 %x, i32 %i
  br i1 %use, label %u, label %pre
u:
  store volatile i32 %m, ptr @g
  %w = sext i32 %i to i64
  store volatile i64 %w, ptr @g
  br label %pre
pre:
  br label %inner
inner:
  %j = phi i32 [ %i, %pre ], [ %j.next, %inner ]
  %y = add i32 %i, 5
  %j.next = add i32 %j, 1
  %c = icmp slt i32 %j, %y
  br i1 %c, label %inner, label %latch
latch:
  %r = phi i32 [ %j, %inner ]
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r)
  %i.next = add nsw i32 %i, 1
  %t.next = add i32 %t, 1
  %d = icmp ult i32 %t.next, %k
  br i1 %d, label %outer, label %exit
exit:
  ret void
}
define i32 @main() {
  call void @f(i32 2147483644, i32 2, i1 false)
  ret i32 0
}
