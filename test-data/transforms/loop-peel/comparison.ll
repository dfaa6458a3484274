; passes: loop-peel
; remark: to make a comparison constant
; count: 0 select
define i32 @f(i32 %n, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %early = icmp slt i32 %i, 2
  %term = select i1 %early, i32 %a, i32 %b
  %sum.next = xor i32 %sum, %term
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}
