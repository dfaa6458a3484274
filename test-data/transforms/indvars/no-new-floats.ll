; passes: indvars
; count: 1 uitofp in @ordinary
; count: 1 uitofp
; The last value is a square root, which only some functions may compute in floating point.

define i32 @ordinary(i16 %limit) {
entry:
  %n = zext i16 %limit to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %square = mul nuw nsw i32 %i, %i
  %more = icmp ult i32 %square, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @kernel(i16 %limit) noimplicitfloat {
entry:
  %n = zext i16 %limit to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %square = mul nuw nsw i32 %i, %i
  %more = icmp ult i32 %square, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @strict(i16 %limit) strictfp {
entry:
  %n = zext i16 %limit to i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i32 %i, 1
  %square = mul nuw nsw i32 %i, %i
  %more = icmp ult i32 %square, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
