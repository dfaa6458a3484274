; passes: inline
; count: 1 @extract in @without
; not-run: @extract it calls an intrinsic of x86
; not-run: @without it calls that
; The processor implies a feature that the caller turns off.
target triple = "x86_64-unknown-linux-gnu"
define i32 @extract(i32 %x, i32 %mask) "target-cpu"="haswell" {
  %bits = call i32 @llvm.x86.bmi.pext.32(i32 %x, i32 %mask)
  ret i32 %bits
}
define i32 @without(i32 %x, i32 %mask) "target-cpu"="haswell" "target-features"="-bmi2" {
  %bits = call i32 @extract(i32 %x, i32 %mask)
  ret i32 %bits
}
declare i32 @llvm.x86.bmi.pext.32(i32,i32)
