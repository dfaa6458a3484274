; passes: inline
; count: 1 invoke in @f
; not-run: @f it holds assembly
; not-run: @callee it holds assembly
; Assembly that says `unwind` needs the pad. Other assembly and most intrinsics may not be invoked.
declare i32 @personality(...)
declare i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1>, i1)

define i32 @callee(<4 x i1> %mask) {
  call void asm sideeffect unwind "call thrower", ""()
  call void asm sideeffect "nop", ""()
  %first = call i32 @llvm.experimental.cttz.elts.i32.v4i1(<4 x i1> %mask, i1 false)
  ret i32 %first
}

define i32 @f(<4 x i1> %mask) personality ptr @personality {
entry:
  %first = invoke i32 @callee(<4 x i1> %mask) to label %done unwind label %caught
done:
  ret i32 %first
caught:
  %exception = landingpad { ptr, i32 } catch ptr null
  ret i32 -1
}
