; passes: loop-peel
; options: forced_peel_count=2
; count: 3 mul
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
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
