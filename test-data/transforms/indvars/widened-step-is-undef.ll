; passes: indvars
; call: @f(13, 0, buffer2+1064, buffer2+1056)
; The wide sum has no more undef bits than the extension of the narrow one.
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"

define i64 @f(i8 %a0, i8 %a1, ptr %a2, ptr %a3) {
b0:
  %v1 = getelementptr i64, ptr %a3, i8 %a0
  br label %b2
b2:
  %x11.2 = phi ptr [ %a3, %b0 ], [ %v5, %b5 ]
  %x13.2 = phi i8 [ 0, %b0 ], [ %v4, %b5 ]
  %v2 = icmp uge ptr %x11.2, %v1
  br i1 %v2, label %b4, label %b5
b4:
  ret i64 0
b5:
  %v3 = zext i8 %x13.2 to i64
  call void @observe(i64 %v3)
  %v4 = add nuw i8 %x13.2, undef
  %v5 = getelementptr i64, ptr %x11.2, i64 1
  br label %b2
}

declare void @observe(i64) nounwind willreturn memory(inaccessiblemem: readwrite)
