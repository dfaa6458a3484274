; passes: inline
; count: 1 @passes_much in @descends
; count: 0 @passes_little in @descends
; remark: each level of a recursion would pay for its variables
; A `byval` argument lies in the frame of the function that passes it, as a variable does.
declare void @takes_much(ptr byval([200 x i8]))
declare void @takes_little(ptr byval([24 x i8]))

define void @passes_much(ptr %p) {
  call void @takes_much(ptr byval([200 x i8]) %p)
  ret void
}

define void @passes_little(ptr %p) {
  call void @takes_little(ptr byval([24 x i8]) %p)
  ret void
}

define void @descends(ptr %p, i3 %depth) {
entry:
  %is_bottom = icmp eq i3 %depth, 0
  br i1 %is_bottom, label %bottom, label %deeper
deeper:
  %less = sub i3 %depth, 1
  call void @descends(ptr %p, i3 %less)
  call void @passes_little(ptr %p)
  ret void
bottom:
  call void @passes_much(ptr %p)
  ret void
}
