; passes: always-inline
; count: 1 @scratch in @catches
; count: 0 @scratch in @calls
; remark: an exception would leave its `alloca` on the caller's stack
; Unwinding out of a frame frees its variables. Landing in the same frame does not.
declare i32 @personality(...)
declare void @use(ptr)

define void @scratch(i8 %size) alwaysinline {
  %buffer = alloca i8, i8 %size
  call void @use(ptr %buffer)
  ret void
}

define void @catches(i8 %size) personality ptr @personality {
entry:
  br label %attempt
attempt:
  invoke void @scratch(i8 %size) to label %done unwind label %caught
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  br label %attempt
done:
  ret void
}

define void @calls(i8 %size) {
  call void @scratch(i8 %size)
  ret void
}
