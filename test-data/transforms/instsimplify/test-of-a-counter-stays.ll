; passes: instsimplify
; changes: no
; `%i == 99` would keep `%i` in a register beside `%next`.

declare void @use(i8)

define void @f() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @use(i8 %i)
  %next = add nuw i8 %i, 1
  %is_last = icmp eq i8 %next, 100
  br i1 %is_last, label %done, label %loop
done:
  ret void
}
