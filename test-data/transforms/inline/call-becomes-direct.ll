; passes: globalopt,inline,gvn,dce,globaldce
; count: 0 call
; The table gives the method once @dispatch is inlined, and the next round inlines that.
@methods = internal constant [2 x ptr] [ptr @first, ptr @second]

define internal i32 @first(i32 %x) {
  ret i32 %x
}

define internal i32 @second(i32 %x) {
  %y = xor i32 %x, 9
  ret i32 %y
}

define internal i32 @dispatch(i64 %index, i32 %x) {
  %slot = getelementptr ptr, ptr @methods, i64 %index
  %method = load ptr, ptr %slot
  %y = call i32 %method(i32 %x)
  ret i32 %y
}

define i32 @f(i32 %x) {
  %y = call i32 @dispatch(i64 1, i32 %x)
  ret i32 %y
}
