; passes: loop-reduce
; count: 1 phi
define void @f(ptr %p, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %j = phi i32 [ 10, %entry ], [ %j.next, %loop ]
  store volatile i32 %j, ptr %p
  store volatile i32 %i, ptr %p
  %j.next = add i32 %j, 1
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
