; passes: inline
; count: 1 @leaf in @down
; The frame that passes the copy is padded to a page, which each level of the recursion would pay for.
@cell = global i64 0, align 4096

define void @work(ptr byval(i64) align 4096 %copy) noinline {
  ret void
}

define void @leaf() {
  call void @work(ptr byval(i64) align 4096 @cell)
  ret void
}

define void @down(i32 %n) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %bottom, label %deeper
bottom:
  call void @leaf()
  ret void
deeper:
  %less = sub i32 %n, 1
  call void @down(i32 %less)
  store volatile i64 1, ptr @cell
  ret void
}
