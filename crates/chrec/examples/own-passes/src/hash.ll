; Two loops, the first with a rotation in it.
define i32 @hash(i32 %h, i32 %n) {
entry:
  br label %mix

mix:
  %i = phi i32 [ 0, %entry ], [ %i.next, %mix ]
  %x = phi i32 [ %h, %entry ], [ %x.next, %mix ]
  %high = shl i32 %x, 5
  %low = lshr i32 %x, 27
  %both = or i32 %high, %low
  %x.next = xor i32 %both, 12345
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, %n
  br i1 %more, label %mix, label %square

square:
  %j = phi i32 [ 0, %mix ], [ %j.next, %square ]
  %y = phi i32 [ %x.next, %mix ], [ %y.next, %square ]
  %product = mul i32 %y, %y
  %y.next = add i32 %product, 7
  %j.next = add i32 %j, 2
  %is_last = icmp eq i32 %j.next, 6
  br i1 %is_last, label %done, label %square

done:
  ret i32 %y.next
}
