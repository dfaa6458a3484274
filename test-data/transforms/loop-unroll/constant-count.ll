; passes: loop-unroll
; options: max_unroll_count=4
; count: 4 mul
; count: 1 icmp
; 102 iterations end in the second of four copies, which alone keeps its test.
define i32 @f(i32 %seed) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %state = phi i32 [ %seed, %entry ], [ %mixed, %loop ]
  %scaled = mul i32 %state, 31
  %mixed = xor i32 %scaled, 5
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 102
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
