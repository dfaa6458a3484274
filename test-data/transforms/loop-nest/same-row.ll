; passes: loop-nest
; remark: jammed 4 iterations, with 1 element handed on in registers, after 1 check
; count: 2 store
; call: @f(buffer0, buffer1, 8, 5)
; call: @f(buffer0, buffer1, 11, 1)
; call: @f(buffer0+40, buffer0, 9, 5)
; `y[k] += a[i][k]`: four rows are added between one load and one store, unless `y` lies in `a`.

define void @f(ptr %y, ptr %a, i4 noundef %rows, i4 noundef %columns) {
entry:
  %m = zext i4 %rows to i64
  %n = zext i4 %columns to i64
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = getelementptr inbounds [16 x float], ptr %a, i64 %i
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %from = getelementptr inbounds float, ptr %row, i64 %k
  %to = getelementptr inbounds float, ptr %y, i64 %k
  %x = load float, ptr %from
  %old = load float, ptr %to
  %new = fadd float %old, %x
  store float %new, ptr %to
  %k.next = add nsw i64 %k, 1
  %k.more = icmp ult i64 %k, %n
  br i1 %k.more, label %inner, label %latch
latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i, %m
  br i1 %i.more, label %outer, label %done
done:
  ret void
}
