; passes: always-inline
; count: 1 @rotates in @any_length
; count: 0 @rotates in @long_enough
; remark: it counts on longer vectors than the caller does
; not-run: @rotates the interpreter has no scalable vectors
; not-run: @any_length the interpreter has no scalable vectors
; not-run: @long_enough the interpreter has no scalable vectors
; The index verifies only in a function whose vectors have at least four lanes.
declare <vscale x 2 x i64> @llvm.vector.splice.left.nxv2i64(<vscale x 2 x i64>, <vscale x 2 x i64>, i32)

define <vscale x 2 x i64> @rotates(<vscale x 2 x i64> %v) alwaysinline vscale_range(2,2) {
  %rotated = call <vscale x 2 x i64> @llvm.vector.splice.left.nxv2i64(<vscale x 2 x i64> %v, <vscale x 2 x i64> %v, i32 3)
  ret <vscale x 2 x i64> %rotated
}

define <vscale x 2 x i64> @any_length(<vscale x 2 x i64> %v) {
  %rotated = call <vscale x 2 x i64> @rotates(<vscale x 2 x i64> %v)
  ret <vscale x 2 x i64> %rotated
}

define <vscale x 2 x i64> @long_enough(<vscale x 2 x i64> %v) vscale_range(2,16) {
  %rotated = call <vscale x 2 x i64> @rotates(<vscale x 2 x i64> %v)
  ret <vscale x 2 x i64> %rotated
}
