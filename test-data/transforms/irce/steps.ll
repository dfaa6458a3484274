; passes: irce
; no-remark: declined
; Each counter may wrap, and each function says on which iteration its check failed.
define i8 @down(i8 %start, i8 %length) {
entry:
  br label %loop
loop:
  %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
  %i = phi i8 [ %start, %entry ], [ %i.next, %latch ]
  %inside = icmp ult i8 %i, %length
  br i1 %inside, label %latch, label %exit
latch:
  %i.next = add i8 %i, -3
  %k.next = add i8 %k, 1
  %more = icmp ne i8 %k.next, 100
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i8 [ %k, %loop ], [ -1, %latch ]
  ret i8 %result
}

define i8 @signed_and_away(i8 %start, i8 %least) {
entry:
  br label %loop
loop:
  %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
  %i = phi i8 [ %start, %entry ], [ %i.next, %latch ]
  %inside = icmp sge i8 %i, %least
  br i1 %inside, label %latch, label %exit
latch:
  %i.next = add i8 %i, 2
  %k.next = add i8 %k, 1
  %more = icmp ne i8 %k.next, 0
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i8 [ %k, %loop ], [ -1, %latch ]
  ret i8 %result
}

define i8 @any_stride(i8 %start, i8 %stride, i8 %last) {
entry:
  br label %loop
loop:
  %k = phi i8 [ 0, %entry ], [ %k.next, %latch ]
  %i = phi i8 [ %start, %entry ], [ %i.next, %latch ]
  %inside = icmp ule i8 %i, %last
  br i1 %inside, label %latch, label %exit
latch:
  %i.next = add i8 %i, %stride
  %k.next = add i8 %k, 1
  %more = icmp ne i8 %k.next, 100
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i8 [ %k, %loop ], [ -1, %latch ]
  ret i8 %result
}
