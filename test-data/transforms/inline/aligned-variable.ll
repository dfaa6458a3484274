; passes: inline
; count: 1 @aligned in @has_no_frame_pointer
; count: 1 @aligned in @is_not_realigned
; count: 0 @aligned in @plain
declare void @work(ptr)

define void @aligned() {
  %line = alloca i32, align 64
  call void @work(ptr %line)
  ret void
}

define ghccc void @has_no_frame_pointer() {
  call void @aligned()
  ret void
}

define void @is_not_realigned() "no-realign-stack" {
  call void @aligned()
  ret void
}

define void @plain() {
  call void @aligned()
  ret void
}
