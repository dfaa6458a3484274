; passes: assert-dependences
; call: @f(buffer0)
; Every eighth iteration updates the same byte. The product has no `nsw`, so `inbounds` does not
; rule that out.

define void @f(ptr %a) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %phase = and i64 %i, 7
  %is_eighth = icmp eq i64 %phase, 0
  br i1 %is_eighth, label %update, label %latch
update:
  %offset = shl i64 %i, 61
  %at = getelementptr inbounds i8, ptr %a, i64 %offset
  store i8 7, ptr %at
  br label %latch
latch:
  %next = add nsw i64 %i, 1
  %more = icmp slt i64 %next, 17
  br i1 %more, label %loop, label %done
done:
  ret void
}
