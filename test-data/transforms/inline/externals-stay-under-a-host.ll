; passes: inline
; options: has_host=1
; count: 1 call
; remark: may be redefined while its caller runs
define i32 @open(i32 %x) {
  ret i32 %x
}

define internal i32 @own(i32 %x) {
  ret i32 %x
}

define i32 @f(i32 %x) {
  %a = call i32 @open(i32 %x)
  %b = call i32 @own(i32 %a)
  ret i32 %b
}
