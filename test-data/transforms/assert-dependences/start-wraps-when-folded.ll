; passes: assert-dependences
; call: @f(buffer0)
; The store runs only on the fifth iteration, where its offset is zero and no flag is broken. But
; the offset's expression is zero on the first iteration too, since -4 * 2^62 wraps.

define i8 @f(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ -4, %entry ], [ %next, %latch ]
  %is_zero = icmp eq i64 %i, 0
  br i1 %is_zero, label %write, label %latch
write:
  %offset = shl nsw i64 %i, 62
  %at = getelementptr inbounds i8, ptr %a, i64 %offset
  store i8 7, ptr %at
  br label %latch
latch:
  %x = load i8, ptr %a
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret i8 %x
}
