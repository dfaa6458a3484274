; passes: indvars
; count: 1 nsw
; count: 2 mul
; Two products equal the exit value. The one without a flag is reused.
define i8 @f(ptr %p, i8 noundef %a, i8 noundef %n) {
entry:
  %clean = mul i8 %a, %n
  %flagged = mul nsw i8 %n, %a
  store i8 %clean, ptr %p
  store i8 %flagged, ptr %p
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i8 [ 0, %entry ], [ %sum.next, %loop ]
  %sum.next = add i8 %sum, %a
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %sum.next
}
