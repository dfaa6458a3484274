; passes: lcssa
; count: 3 phi in @sum
; changes: yes
; call: @sum(buffer0, 1000)
; The sum is used after the loop, so it leaves through a phi in the exit block.

define i32 @sum(ptr %numbers, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %loop ]
  %address = getelementptr inbounds i32, ptr %numbers, i64 %i
  %number = load i32, ptr %address, align 4
  %sum.next = add nsw i32 %sum, %number
  %i.next = add nuw i64 %i, 1
  %more = icmp ult i64 %i.next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum.next
}
