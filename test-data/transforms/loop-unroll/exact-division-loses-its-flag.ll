; passes: loop-unroll
; options: max_unroll_count=2
; count: 1 udiv
; count: 0 exact
; The quotient is poison for most n, so reusing it drops `exact`.
define i32 @f(i16 %n, i32 %seed, ptr %out) {
entry:
  %less = add i16 %n, -1
  %fifth = udiv exact i16 %less, 5
  store i16 %fifth, ptr %out
  %enter = icmp ne i16 %n, 0
  br i1 %enter, label %before, label %skip
skip:
  ret i32 0
before:
  br label %loop
loop:
  %i = phi i16 [ 0, %before ], [ %next, %loop ]
  %state = phi i32 [ %seed, %before ], [ %mixed, %loop ]
  %scaled = mul i32 %state, 31
  %mixed = xor i32 %scaled, 5
  %next = add nuw i16 %i, 5
  %more = icmp ult i16 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}
