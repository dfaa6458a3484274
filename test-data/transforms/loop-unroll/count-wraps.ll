; passes: loop-unroll
; options: forced_unroll_count=3
; remark: with a remainder loop
; call: @f(0, 7)
; Zero means 256 iterations, a trip count that does not fit the type.
define i32 @f(i8 %n, i32 %seed) {
entry:
  br label %loop
loop:
  %i = phi i8 [ %n, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %state, 31
  %mixed = xor i32 %scaled, 5
  %next = add i8 %i, -1
  %more = icmp ne i8 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
