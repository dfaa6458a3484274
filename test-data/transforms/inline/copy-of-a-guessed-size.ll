; passes: inline
; count: 1 @padded in @calls
; count: 0 @dense in @calls
; With no data layout, the first struct has 16 bytes here and 12 on Linux.
target triple = "i686-pc-windows-msvc"

define void @padded(ptr byval({ i32, i64 }) %copy) {
  store volatile i32 0, ptr %copy
  ret void
}

define void @dense(ptr byval({ i32, i32 }) %copy) {
  store volatile i32 0, ptr %copy
  ret void
}

define void @calls(ptr %object) {
  call void @padded(ptr byval({ i32, i64 }) %object)
  call void @dense(ptr byval({ i32, i32 }) %object)
  ret void
}
