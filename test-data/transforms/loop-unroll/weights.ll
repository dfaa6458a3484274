; passes: loop-unroll
; options: max_unroll_count=4
; count: 2 !prof
; The main loop goes round a quarter as often.
define i32 @f(i32 %n, i32 %seed) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %state, 31
  %mixed = xor i32 %scaled, 5
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done, !prof !0
done:
  ret i32 %mixed
}
!0 = !{!"branch_weights", i32 400, i32 1}
