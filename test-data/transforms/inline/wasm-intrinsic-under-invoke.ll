; passes: inline
; not-run: @pages it calls an intrinsic of WebAssembly
; not-run: @outer it calls that
; count: 0 invoke in @outer
; Of WebAssembly's intrinsics, only those that throw may be invoked.
declare i32 @personality(...)
declare i32 @llvm.wasm.memory.size.i32(i32)

define i32 @pages() {
  %count = call i32 @llvm.wasm.memory.size.i32(i32 0)
  ret i32 %count
}

define i32 @outer() personality ptr @personality {
  %count = invoke i32 @pages() to label %done unwind label %pad
done:
  ret i32 %count
pad:
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}
