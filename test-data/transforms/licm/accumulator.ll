; passes: licm
; remark: kept memory in 1 register
; count: 2 phi i32 in @conditional
; count: 2 phi in @leaves
define void @leaves(ptr noalias %total, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %address = getelementptr i32, ptr %p, i64 %i
  %term = load i32, ptr %address
  %old = load i32, ptr %total
  %new = add i32 %old, %term
  store i32 %new, ptr %total
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; A store at the exit would be one that the input may never make, so it stays in the loop.
define void @conditional(ptr noalias %greatest, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %address = getelementptr i32, ptr %p, i64 %i
  %value = load i32, ptr %address
  %old = load i32, ptr %greatest
  %greater = icmp ugt i32 %value, %old
  br i1 %greater, label %write, label %latch
write:
  store i32 %value, ptr %greatest
  br label %latch
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; The other load may read the total, so it must be up to date in memory.
define void @read_by_another(ptr %total, ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %term = load i32, ptr %p
  %old = load i32, ptr %total
  %new = add i32 %old, %term
  store i32 %new, ptr %total
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 8
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
