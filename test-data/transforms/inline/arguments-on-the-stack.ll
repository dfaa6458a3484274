; passes: inline
; count: 1 @passes_many in @descends
; Six of these vectors find no register, and each level of the recursion would keep room for them.
declare void @takes(...)

define void @passes_many(<4 x i32> %v) {
  call void (...) @takes(<4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v, <4 x i32> %v)
  ret void
}

define void @descends(i8 %levels) {
  %done = icmp eq i8 %levels, 0
  br i1 %done, label %bottom, label %deeper

deeper:
  %fewer = sub i8 %levels, 1
  call void @descends(i8 %fewer)
  ret void

bottom:
  call void @passes_many(<4 x i32> zeroinitializer)
  ret void
}
