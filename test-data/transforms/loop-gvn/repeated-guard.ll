; passes: loop-gvn
; count: 1 mul
; count: 3 icmp
; count: 1 load
; The inner loop's guard is the outer loop's, and the product is known from before the nest.
define i32 @f(ptr %p, i8 %n) {
entry:
  %area = mul nsw i8 %n, %n
  %any = icmp sgt i8 %n, 0
  br i1 %any, label %outer, label %exit
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %latch ]
  %first = load i8, ptr %p
  %again = load i8, ptr %p
  %guard = icmp sgt i8 %n, 0
  br i1 %guard, label %inner, label %latch
inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner ]
  %product = mul i8 %n, %n
  %sum = add i8 %product, %again
  store i8 %sum, ptr %p
  %j.next = add i8 %j, 1
  %inner.more = icmp slt i8 %j.next, 3
  br i1 %inner.more, label %inner, label %latch
latch:
  %mixed = xor i8 %first, %area
  %i.next = add i8 %i, 1
  %outer.more = icmp slt i8 %i.next, 3
  br i1 %outer.more, label %outer, label %exit
exit:
  %result = phi i8 [ 0, %entry ], [ %mixed, %latch ]
  %wide = zext i8 %result to i32
  ret i32 %wide
}
