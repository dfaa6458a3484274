; passes: inline
; count: 1 @in_halves in @wide_caller
; count: 1 @wide in @caller_in_halves
; count: 1 @wide in @caller_with_mask
; count: 0 @wide in @narrow_caller
; With AVX-512, a function that allows 512 bits passes such a vector in one register, and any other in two.
target triple = "x86_64-unknown-linux-gnu"

declare void @takes(<16 x i32>)
declare void @takes_mask(<64 x i1>)
declare void @takes_half(<8 x i32>)

define void @in_halves() "min-legal-vector-width"="0" {
  call void @takes(<16 x i32> zeroinitializer)
  ret void
}

define void @wide() "min-legal-vector-width"="512" {
  call void @takes(<16 x i32> zeroinitializer)
  ret void
}

define void @wide_caller() "min-legal-vector-width"="512" {
  call void @in_halves()
  ret void
}

define void @caller_in_halves() "min-legal-vector-width"="0" {
  call void @wide()
  call void @takes(<16 x i32> zeroinitializer)
  ret void
}

define void @caller_with_mask() "min-legal-vector-width"="64" {
  call void @wide()
  call void @takes_mask(<64 x i1> zeroinitializer)
  ret void
}

define void @narrow_caller() "min-legal-vector-width"="256" {
  call void @wide()
  call void @takes_half(<8 x i32> zeroinitializer)
  ret void
}
