; passes: licm
; changes: no
declare void @may_exit() memory(none)

define void @may_be_written(ptr %out, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %value = load i32, ptr %p
  %grown = add i32 %value, 1
  %address = getelementptr i32, ptr %out, i64 %i
  store i32 %grown, ptr %address
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define i32 @behind_a_test(ptr %p, i32 %x, i32 %y, i1 %safe) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %body ]
  br i1 %safe, label %body, label %exit
body:
  %value = load i32, ptr %p
  %quotient = sdiv i32 %x, -1
  %mixed = xor i32 %sum, %value
  %next = add i32 %mixed, %quotient
  %more = icmp eq i32 %next, 7
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}

define i32 @behind_a_call(i32 %x, i32 %y) {
entry:
  br label %loop
loop:
  %sum = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @may_exit()
  %quotient = udiv i32 %x, %y
  %next = add i32 %sum, %quotient
  %more = icmp eq i32 %next, 1
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %sum
}
