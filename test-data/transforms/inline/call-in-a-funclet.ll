; passes: inline
; count: 1 @releases in @f
; remark: the call is in a funclet
; not-run: @releases the interpreter has no Objective-C
; not-run: @f the interpreter has no funclets
; In a funclet the intrinsic verifies only with a bundle. After the `catchret` it needs none.
declare i32 @__CxxFrameHandler3(...)
declare void @throws()
declare void @llvm.objc.release(ptr)

define void @releases(ptr %p) nounwind {
  call void @llvm.objc.release(ptr %p)
  ret void
}

define void @f(ptr %p) personality ptr @__CxxFrameHandler3 {
  invoke void @throws() to label %done unwind label %dispatch

dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller

handler:
  %pad = catchpad within %switch [ptr null, i32 64, ptr null]
  call void @releases(ptr %p)
  catchret from %pad to label %done

done:
  call void @releases(ptr %p)
  ret void
}
