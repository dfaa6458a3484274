; passes: gvn
; count: 1 add i8 %x, %y
; count: 0 range
; count: 0 !range
; count: 1 load
; count: 1 @llvm.umax.i8
; What stays must not be poison where what goes was not.
define i8 @flags(i8 %x, i8 %y, ptr %p) {
  %first = add nsw i8 %x, %y
  store i8 %first, ptr %p
  %second = add i8 %y, %x
  ret i8 %second
}

define i32 @metadata(ptr %p, ptr noalias %q) {
  %first = load i32, ptr %p, !range !0
  store i32 %first, ptr %q
  %second = load i32, ptr %p
  ret i32 %second
}

define i8 @attributes(i8 %x, ptr %p) {
  %first = tail call range(i8 0, 9) i8 @llvm.umax.i8(i8 range(i8 0, 9) %x, i8 1)
  store i8 %first, ptr %p
  %second = call i8 @llvm.umax.i8(i8 %x, i8 1)
  ret i8 %second
}

!0 = !{i32 0, i32 2}
