; passes: inline
; count: 1 @deposit in @without_bmi
; count: 1 @fence in @without_sse
; not-run: @deposit it calls an intrinsic of x86
; not-run: @without_bmi it calls that
; not-run: @fence it calls an intrinsic of x86
; not-run: @without_sse it calls that
; The last word on a feature counts. rustc appends a function's own features to those of the crate.
target triple = "x86_64-unknown-linux-gnu"

declare i32 @llvm.x86.bmi.pdep.32(i32, i32)
declare void @llvm.x86.sse2.lfence()

define i32 @deposit(i32 %x, i32 %mask) "target-cpu"="x86-64" "target-features"="+bmi2,-bmi2,+bmi2" {
  %bits = call i32 @llvm.x86.bmi.pdep.32(i32 %x, i32 %mask)
  ret i32 %bits
}

define i32 @without_bmi(i32 %x, i32 %mask) "target-cpu"="x86-64" "target-features"="+bmi2,-bmi2" {
  %bits = call i32 @deposit(i32 %x, i32 %mask)
  ret i32 %bits
}

define void @fence() "target-cpu"="x86-64" "target-features"="-sse2,+sse2" {
  call void @llvm.x86.sse2.lfence()
  ret void
}

define void @without_sse() "target-cpu"="x86-64" "target-features"="-sse2" {
  call void @fence()
  ret void
}
