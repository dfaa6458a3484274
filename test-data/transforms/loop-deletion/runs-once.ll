; passes: loop-deletion
; count: 0 phi
; count: 1 store
define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 9, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 5
  br i1 %more, label %loop, label %done
done:
  ret void
}
