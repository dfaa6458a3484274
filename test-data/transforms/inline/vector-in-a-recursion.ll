; passes: inline
; count: 1 @leaf in @down
; A large vector that lives across a call is spilled in the frame.
@row = global [256 x i64] zeroinitializer, align 16
@sink = global i64 0

define void @touch() noinline {
  store volatile i64 1, ptr @row
  ret void
}

define void @leaf() {
  %saved = load <256 x i64>, ptr @row, align 16
  call void @touch()
  store <256 x i64> %saved, ptr @row, align 16
  ret void
}

define void @down(i64 %n) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %last, label %more
last:
  call void @leaf()
  ret void
more:
  %less = sub i64 %n, 1
  call void @down(i64 %less)
  store volatile i64 %n, ptr @sink
  ret void
}
