; passes: inline
; count: 1 @buffered in @descends
; count: 0 @small in @descends
; count: 1 @buffered in @ping
; count: 0 @buffered in @once
; remark: each level of a recursion would pay for its variables
; The buffer is on the stack once, at the deepest level, and must not come to be on every level.
declare void @use(ptr)

define void @buffered() {
  %buffer = alloca [200 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @small() {
  %number = alloca i32
  call void @use(ptr %number)
  ret void
}

define void @descends(i3 %depth) {
entry:
  %is_bottom = icmp eq i3 %depth, 0
  br i1 %is_bottom, label %bottom, label %deeper
deeper:
  %less = sub i3 %depth, 1
  call void @descends(i3 %less)
  call void @small()
  ret void
bottom:
  call void @buffered()
  ret void
}

define void @ping(i3 %depth) noinline {
entry:
  %is_bottom = icmp eq i3 %depth, 0
  br i1 %is_bottom, label %bottom, label %deeper
deeper:
  call void @pong(i3 %depth)
  ret void
bottom:
  call void @buffered()
  ret void
}

define void @pong(i3 %depth) noinline {
  %less = sub i3 %depth, 1
  call void @ping(i3 %less)
  ret void
}

define void @once() {
  call void @buffered()
  call void @ping(i3 2)
  ret void
}
