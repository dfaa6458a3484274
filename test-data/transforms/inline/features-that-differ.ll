; passes: inline
target triple = "x86_64-unknown-linux-gnu"

declare void @take_float(float)

define void @with_sse() "target-cpu"="x86-64" "target-features"="+sse,+sse2" {
  call void @take_float(float 0.0)
  ret void
}

; Every x86-64 has SSE, but a kernel turns it off. It could not pass the float in its register.
define void @without_sse() "target-cpu"="x86-64" "target-features"="-sse,-sse2" {
  call void @with_sse()
  ret void
}

declare void @take({ i32, <8 x float> })

define void @narrow() "target-cpu"="x86-64" {
  call void @take({ i32, <8 x float> } zeroinitializer)
  ret void
}

; With AVX, the second member would go in one register and not in two.
define void @wide() "target-cpu"="x86-64" "target-features"="+avx" {
  call void @narrow()
  ret void
}
