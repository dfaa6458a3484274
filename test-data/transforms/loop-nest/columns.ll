; passes: loop-nest
; options: strip_length=4
; remark: interchanged in strips of 4 iterations, with 1 scalar expanded into arrays, after 2 checks
; count: 1 alloca
; call: @f(buffer0, 10, 11)
; call: @f(buffer0, 10, 10)
; call: @f(buffer0, 10, 3)
; Running sums down columns. They are independent only if a row is long enough, which a check finds out.

define void @f(ptr %a, i4 noundef %last, i64 noundef %stride) {
entry:
  %n = zext i4 %last to i64
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %row = mul i64 %i, %stride
  %index = add i64 %row, %j
  %at = getelementptr i32, ptr %a, i64 %index
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  store i32 %sum.next, ptr %at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 9
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j, %n
  br i1 %j.more, label %outer, label %done
done:
  ret void
}
