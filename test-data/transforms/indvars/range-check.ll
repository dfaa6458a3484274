; passes: indvars
; count: 0 call
; The index is below the length by the loop's own test.
declare void @fail()

define void @f(ptr %p, i64 %length) {
entry:
  %enter = icmp ugt i64 %length, 1
  br i1 %enter, label %before, label %skip
skip:
  ret void
before:
  br label %loop
loop:
  %i = phi i64 [ 1, %before ], [ %next, %latch ]
  %previous = add i64 %i, -1
  %valid = icmp ult i64 %previous, %length
  br i1 %valid, label %latch, label %fail
fail:
  call void @fail()
  unreachable
latch:
  %slot = getelementptr inbounds i32, ptr %p, i64 %previous
  store i32 1, ptr %slot
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %length
  br i1 %more, label %loop, label %done
done:
  ret void
}
