; passes: sccp
; count: 0 store
define void @f(ptr %p, i4 %n) {
entry:
  br label %loop
loop:
  %i = phi i4 [ 0, %entry ], [ %next, %latch ]
  %found = phi i1 [ false, %entry ], [ %now, %latch ]
  br i1 %found, label %report, label %latch
report:
  store i4 %i, ptr %p
  br label %latch
latch:
  %now = phi i1 [ true, %report ], [ %found, %loop ]
  %next = add i4 %i, 1
  %more = icmp ne i4 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
