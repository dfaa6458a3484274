; passes: inline
; count: 1 @reads_frame in @calls
; count: 1 @needs_six in @calls
; count: 0 @pushes in @calls
; not-run: @reads_frame the interpreter has no frame pointer
; not-run: @needs_six the interpreter has no assembly
; not-run: @pushes the interpreter has no assembly
; not-run: @calls the interpreter has no assembly
; The first would give its caller a frame pointer, and the second may find too few registers there.
; The third would push over the caller's variables, unless that loses its red zone.
target triple = "i686-unknown-linux-gnu"

declare ptr @llvm.frameaddress.p0(i32)

define ptr @reads_frame() {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %frame
}

define void @needs_six() {
  call void asm sideeffect "", "r,r,r,r,r,r"(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6)
  ret void
}

define void @pushes() noredzone {
  call void asm sideeffect "pushfl; popfl", "~{memory},~{dirflag},~{fpsr},~{flags}"()
  ret void
}

define ptr @calls() {
  call void @needs_six()
  call void @pushes()
  %frame = call ptr @reads_frame()
  ret ptr %frame
}
