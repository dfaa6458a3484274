; passes: inline
; changes: no
; remark: the call has other types or another convention than its callee
; The copy would pass a `swifterror` variable as a plain pointer, which does not verify.
declare void @use(ptr)

define void @plain(ptr %p) {
  call void @use(ptr %p)
  ret void
}

define void @f() {
  %error = alloca swifterror ptr
  store ptr null, ptr %error
  call void @plain(ptr swifterror %error)
  ret void
}
