; passes: indvars
; changes: no
; call: @f(4089, 4089, buffer2+1080, buffer3+1056)
; The count is a maximum less one of its operands, and two uses of undef do not cancel.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i64 @f(i13 %a0, i13 %a1, ptr %a2, ptr %a3) {
b0:
  %v1 = zext i13 %a0 to i32
  %v2 = sext i13 %a0 to i32
  %v3 = xor i32 %v2, %v1
  br label %b11
b11:
  %x23.11 = phi i32 [ 0, %b0 ], [ %v6, %b14 ]
  %x4.11 = phi i13 [ 1, %b0 ], [ %x5.11, %b14 ]
  %x5.11 = phi i13 [ 0, %b0 ], [ %x4.11, %b14 ]
  %v4 = add i32 %x23.11, undef
  %v5 = icmp ule i32 %v3, %v4
  br i1 %v5, label %b13, label %b14
b13:
  store i13 %x4.11, ptr getelementptr (i8, ptr @results, i64 0), align 16
  ret i64 0
b14:
  %v6 = add i32 %x23.11, 1
  br label %b11
}

@results = global [256 x i8] zeroinitializer, align 16
