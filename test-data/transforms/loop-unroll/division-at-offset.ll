; passes: loop-unroll
; options: max_unroll_count=2
; count: 1 udiv
; remark: with a remainder loop
; The count is the quotient plus two.
define i32 @f(i16 %a, i16 %b, i32 %seed) {
entry:
  %ratio = udiv i16 %a, %b
  br label %loop
loop:
  %i = phi i16 [ -3, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %state, 31
  %mixed = xor i32 %scaled, 5
  %next = add i16 %i, 1
  %more = icmp ne i16 %next, %ratio
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
