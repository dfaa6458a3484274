; passes: loop-unroll
; no-remark: completely, 1 times
; The greatest bound is never passed. One more than it needs two more bits to be read as signed.
define i32 @widest(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i127 [ 0, %entry ], [ %next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %inside = icmp ule i127 %i, -1
  br i1 %inside, label %latch, label %exit
latch:
  %next = add nuw i127 %i, 1
  %k.next = add i32 %k, 1
  %more = icmp ult i32 %k, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ -1, %loop ], [ %k, %latch ]
  ret i32 %result
}

define i32 @narrowest(i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i1 [ false, %entry ], [ %next, %latch ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  %inside = icmp ule i1 %i, true
  br i1 %inside, label %latch, label %exit
latch:
  %next = add nuw i1 %i, true
  %k.next = add i32 %k, 1
  %more = icmp ult i32 %k, %n
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ -1, %loop ], [ %k, %latch ]
  ret i32 %result
}
