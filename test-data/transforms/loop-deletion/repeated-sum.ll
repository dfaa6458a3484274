; passes: loops
; count: 0 phi
; Adding the step n times is one multiplication.
define i32 @last(i32 %start, i32 %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %x = phi i32 [ %start, %entry ], [ %x.next, %loop ]
  %x.next = add i32 %x, %step
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %x.next
}
