; passes: inline
; changes: no
; remark: its variables would add too much to the caller's frame
; Each variable takes far more of the frame than its type suggests.
declare void @use(ptr)

define void @many() {
  %buffer = alloca [16 x i8], i8 200
  call void @use(ptr %buffer)
  ret void
}

define void @aligned() {
  %byte = alloca i8, align 4096
  call void @use(ptr %byte)
  ret void
}

define void @f() {
  call void @many()
  call void @aligned()
  ret void
}
