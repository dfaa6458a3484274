; passes: inline
; count: 1 @aligns in @plain
; count: 0 @aligns in @aligns_too
; What @aligns calls may count on the stack's alignment.
declare void @counts_on_it()

define void @aligns() alignstack(64) {
  call void @counts_on_it()
  ret void
}

define void @plain() {
  call void @aligns()
  ret void
}

define void @aligns_too() alignstack(64) {
  call void @aligns()
  ret void
}
