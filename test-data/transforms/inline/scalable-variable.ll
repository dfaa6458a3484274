; passes: inline
; count: 1 @leaf in @down
; not-run: @leaf it has a scalable variable
; not-run: @down it calls @leaf
; Each level of the recursion would take 64 KB times `vscale`.
@cell = global i64 0

declare void @work(ptr)

define void @leaf() {
  %rows = alloca <vscale x 16 x i8>, i32 4096
  call void @work(ptr %rows)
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
