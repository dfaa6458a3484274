; passes: instsimplify
; count: 1 icmp slt i8 %x, 8
; count: 1 icmp uge i8 %x, %y
; count: 1 ret i1 true in @always
; count: 1 icmp ult i8 %x, %y
; count: 1 icmp ult i32 %wide, 200
define i1 @strict(i8 %x) {
  %result = icmp sge i8 7, %x
  ret i1 %result
}

define i1 @boolean(i8 %x, i8 %y) {
  %less = icmp ult i8 %x, %y
  %wide = zext i1 %less to i32
  %result = icmp eq i32 %wide, 0
  ret i1 %result
}

define i1 @always(i8 %x) {
  %wide = zext i8 %x to i32
  %result = icmp sle i32 %wide, 255
  ret i1 %result
}

define i1 @narrowed(i8 %x, i8 %y) {
  %a = zext i8 %x to i32
  %b = zext i8 %y to i32
  %result = icmp slt i32 %a, %b
  ret i1 %result
}

; The constant has no narrow equal.
define i1 @not_narrowed(i8 %x) {
  %wide = sext i8 %x to i32
  %result = icmp ult i32 %wide, 200
  ret i1 %result
}
