; passes: inline
; count: 0 !invariant.group in @counts
; The variable has one value in each call, but its copy has another in each iteration.
declare void @look_at(ptr)
declare void @show(i8)

define void @shows(i8 %value) {
  %variable = alloca i8
  store i8 %value, ptr %variable, !invariant.group !{}
  call void @look_at(ptr %variable)
  %held = load i8, ptr %variable, !invariant.group !{}
  call void @show(i8 %held)
  ret void
}

define void @counts() {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @shows(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 3
  br i1 %more, label %loop, label %done

done:
  ret void
}
