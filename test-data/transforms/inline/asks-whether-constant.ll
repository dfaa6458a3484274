; passes: inline
; count: 0 @is_known in @with_constant
; That intrinsic is `convergent`, though a function that calls it need not be.
define i1 @is_known(i32 %x) {
  %known = call i1 @llvm.is.constant.i32(i32 %x)
  ret i1 %known
}

define i1 @with_constant() {
  %known = call i1 @is_known(i32 1)
  ret i1 %known
}
