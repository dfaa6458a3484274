; passes: inline
; count: 1 @scratch in @keeps_its_row
; not-run: @scratch it uses AArch64's matrix
; not-run: @keeps_its_row it uses AArch64's matrix
; Each function has a ZA of its own. In one function, the second load would overwrite the first.
target triple = "aarch64-unknown-linux-gnu"

define void @scratch(ptr %other) "aarch64_new_za" "target-features"="+sme" {
  call void @llvm.aarch64.sme.ldr(i32 0, ptr %other, i32 0)
  ret void
}

define void @keeps_its_row(ptr %row, ptr %other, ptr %out) "aarch64_new_za" "target-features"="+sme" {
  call void @llvm.aarch64.sme.ldr(i32 0, ptr %row, i32 0)
  call void @scratch(ptr %other)
  call void @llvm.aarch64.sme.str(i32 0, ptr %out, i32 0)
  ret void
}

declare void @llvm.aarch64.sme.ldr(i32, ptr, i32)
declare void @llvm.aarch64.sme.str(i32, ptr, i32)
