; passes: loop-peel
; options: peel_budget=4
; changes: no
; remark: over the budget
define i32 @f(i32 %n, i32 %a, i32 %b) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %first = phi i32 [ %a, %entry ], [ %b, %loop ]
  %second = phi i32 [ 1, %entry ], [ %tripled, %loop ]
  %tripled = mul i32 %first, 3
  %sum.next = add i32 %sum, %second
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %sum.next
}
