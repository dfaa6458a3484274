; passes: assert-scev
; call: @f(4, buffer1+1024)
; The expression of each inner phi holds both starts, and only one of them is poison.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i64 @f(i8 %a0, ptr %a1) {
b0:
  br label %b3
b3:
  %x2.3 = phi i8 [ 0, %b0 ], [ %x4.7, %b9 ]
  %x4.3 = phi i8 [ 0, %b0 ], [ %v2, %b9 ]
  br label %b7
b7:
  %x4.7 = phi i8 [ %x4.3, %b3 ], [ %x2.7, %b7 ]
  %x2.7 = phi i8 [ %x2.3, %b3 ], [ %x4.7, %b7 ]
  %v1 = icmp ult i8 %a0, 1
  br i1 %v1, label %b7, label %b9
b9:
  %v2 = add i8 %x2.7, poison
  br label %b3
}
