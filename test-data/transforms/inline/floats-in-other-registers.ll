; passes: inline
; count: 1 @without_sse in @plain_caller
; count: 1 @without_sse in @with_sse_again
; count: 1 @plain in @soft_caller
; Inlined, each call of @takes would leave its argument in the registers of another convention.
target triple = "x86_64-unknown-linux-gnu"

declare void @takes(double)

define void @without_sse() "target-features"="-sse,-sse2" {
  call void @takes(double 1.0)
  ret void
}

define void @with_sse_again() "target-features"="-sse,-sse2,+avx" {
  call void @without_sse()
  ret void
}

define void @plain() {
  call void @takes(double 1.0)
  ret void
}

define void @plain_caller() "target-cpu"="x86-64" {
  call void @without_sse()
  ret void
}

define void @soft_caller() "target-features"="+soft-float" {
  call void @plain()
  ret void
}
