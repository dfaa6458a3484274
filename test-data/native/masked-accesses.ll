; A lane whose mask is off touches no memory, in the forms of LLVM 22 and in the older ones.
@format = constant [13 x i8] c"%d %d %d %d\0A\00"
@numbers = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@mask = global <4 x i1> <i1 true, i1 false, i1 false, i1 true>
@places = global <4 x ptr> <ptr getelementptr (i32, ptr @numbers, i64 2), ptr null, ptr null, ptr @numbers>
declare i32 @printf(ptr, ...)

define void @show(<4 x i32> %lanes) {
  %a = extractelement <4 x i32> %lanes, i32 0
  %b = extractelement <4 x i32> %lanes, i32 1
  %c = extractelement <4 x i32> %lanes, i32 2
  %d = extractelement <4 x i32> %lanes, i32 3
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d)
  ret void
}

define i32 @main() {
  %mask = load volatile <4 x i1>, ptr @mask
  %places = load volatile <4 x ptr>, ptr @places
  %loaded = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr @numbers, <4 x i1> %mask, <4 x i32> splat (i32 9))
  call void @show(<4 x i32> %loaded)
  %gathered = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %places, i32 4, <4 x i1> %mask, <4 x i32> splat (i32 8))
  call void @show(<4 x i32> %gathered)
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> <i32 10, i32 11, i32 12, i32 13>, <4 x ptr> %places, <4 x i1> %mask)
  call void @llvm.masked.store.v4i32.p0(<4 x i32> splat (i32 7), ptr @numbers, i32 4, <4 x i1> <i1 false, i1 true, i1 false, i1 false>)
  %all = load <4 x i32>, ptr @numbers, align 4
  call void @show(<4 x i32> %all)
  ret i32 0
}
