; passes: inline
; count: 4 call in @f
; remark: it is `noinline`
; remark: the linker may put another definition in its place
; remark: it calls itself
; remark: a feature that the caller is not
define i32 @kept(i32 %x) noinline {
  ret i32 %x
}

define weak i32 @default(i32 %x) {
  ret i32 %x
}

define i32 @digits(i32 %x) {
entry:
  %is_small = icmp ult i32 %x, 10
  br i1 %is_small, label %one, label %more
one:
  ret i32 1
more:
  %tenth = udiv i32 %x, 10
  %rest = call i32 @digits(i32 %tenth)
  %count = add i32 %rest, 1
  ret i32 %count
}

define i32 @wide(i32 %x) "target-features"="+avx2" {
  ret i32 %x
}

define i32 @f(i32 %x) {
  %a = call i32 @kept(i32 %x)
  %b = call i32 @default(i32 %a)
  %c = call i32 @digits(i32 %b)
  %d = call i32 @wide(i32 %c)
  ret i32 %d
}
