; passes: loop-vectorize
; options: forced_vector_width=4
; `%sum` is always one, so `%raised` counts like `%i`. A lane of the sum holds only a part of that.
define i32 @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 1, %entry ], [ %lowered, %loop ]
  %raised = add i32 %sum, %i
  %lowered = sub i32 %raised, %i
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 64
  br i1 %more, label %loop, label %done
done:
  ret i32 %lowered
}
