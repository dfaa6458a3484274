; passes: irce
; changes: no
; remark: it has no check of a counter against a fixed bound
; remark: the main loop's own test would cost what its one check does
define i32 @index_from_memory(ptr %p, i32 %length) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %address = getelementptr i32, ptr %p, i32 %i
  %index = load i32, ptr %address
  %inside = icmp ult i32 %index, %length
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}

define i32 @search(ptr %p, i32 %length) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %length
  br i1 %inside, label %latch, label %exit
latch:
  %address = getelementptr i32, ptr %p, i32 %i
  %value = load i32, ptr %address
  %next = add i32 %i, 1
  %more = icmp ne i32 %value, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %i
}
