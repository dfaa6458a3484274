; passes: loop-unroll
; options: max_unroll_count=4
; count: 1 icmp
; no-remark: remainder
; The trip count is a multiple of four, so no remainder is needed.
define i32 @f(i8 %n, i32 %seed) {
entry:
  %end = shl i8 %n, 2
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %state, 31
  %mixed = xor i32 %scaled, 5
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %end
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
