; passes: function-attrs,dce
; count: 1 call in @promises
; count: 1 call in @f
; count: 0 call in @g
; @spins may never end, whatever its caller promises. @own_loop has to.
define void @spins(i8 %target) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %reached = icmp eq i8 %next, %target
  br i1 %reached, label %done, label %loop
done:
  ret void
}

define void @promises(i8 %target) mustprogress {
  call void @spins(i8 %target)
  ret void
}

define void @own_loop(i8 %target) mustprogress {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 2
  %reached = icmp eq i8 %next, %target
  br i1 %reached, label %done, label %loop
done:
  ret void
}

define void @f(i8 %target) {
  call void @promises(i8 %target)
  ret void
}

define void @g(i8 %target) {
  call void @own_loop(i8 %target)
  ret void
}
