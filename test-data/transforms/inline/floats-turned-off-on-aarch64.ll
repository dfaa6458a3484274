; passes: inline
; count: 1 @passes in @kernel
; count: 0 @passes in @with_more
; Every AArch64 has floats, but a kernel turns them off. It would pass this one in x0 and not in d0.
target triple = "aarch64-unknown-linux-gnu"

declare void @takes(double)

define void @passes() {
  call void @takes(double 1.0)
  ret void
}

define void @kernel() "target-features"="-fp-armv8" {
  call void @passes()
  ret void
}

define void @with_more() "target-features"="+crc" {
  call void @passes()
  ret void
}
