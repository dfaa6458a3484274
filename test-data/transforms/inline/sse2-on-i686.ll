; passes: inline
; count: 1 @fence in @plain
; not-run: @fence it calls an intrinsic of x86
; not-run: @plain it calls that
; Only a 64-bit x86 is sure to have SSE2.
target triple = "i686-unknown-linux-gnu"

declare void @llvm.x86.sse2.lfence()

define void @fence() "target-cpu"="i686" "target-features"="+sse,+sse2,+x87" {
  call void @llvm.x86.sse2.lfence()
  ret void
}

define void @plain() "target-cpu"="i686" "target-features"="+x87" {
  call void @fence()
  ret void
}
