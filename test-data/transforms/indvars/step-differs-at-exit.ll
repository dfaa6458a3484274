; passes: indvars
; remark: widened
; The counter steps by one on every back edge, but stands still on the way out.
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"

define i8 @f(ptr %p, i8 %last) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %index = zext i8 %i to i64
  store i64 %index, ptr %p
  %more = icmp ult i8 %i, %last
  %step = zext i1 %more to i8
  %next = add nuw i8 %i, %step
  br i1 %more, label %loop, label %done
done:
  ret i8 %next
}
