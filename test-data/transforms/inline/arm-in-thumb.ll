; passes: inline
; count: 1 @in_arm in @in_thumb
; not-run: @in_arm it holds assembly
; not-run: @in_thumb it calls that
; Thumb has no `rsc`.
target triple = "thumbv7-unknown-linux-gnueabihf"

define i32 @in_arm(i32 %x) "target-features"="-thumb-mode" {
  %difference = call i32 asm "rsc $0, $1, $1", "=r,r"(i32 %x)
  ret i32 %difference
}

define i32 @in_thumb(i32 %x) "target-features"="+thumb-mode" {
  %difference = call i32 @in_arm(i32 %x)
  ret i32 %difference
}
