; passes: inline
; count: 1 @clobbers in @with_array
; not-run: @clobbers the interpreter has no assembly
; not-run: @with_array the interpreter has no assembly
; The caller's variables are addressed from rbp, so the operand would be too.
target triple = "x86_64-unknown-linux-gnu"

declare void @fills(ptr)

define void @clobbers() {
  %word = alloca i32
  call void asm sideeffect "xorl %ebp, %ebp; movl %ebp, $0", "=*m,~{rbp},~{flags}"(ptr elementtype(i32) %word)
  ret void
}

define void @with_array(i64 %length) {
  %array = alloca i8, i64 %length
  call void @fills(ptr %array)
  call void @clobbers()
  ret void
}
