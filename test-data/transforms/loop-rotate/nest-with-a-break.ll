; passes: loop-rotate
; no-remark: already
define i8 @f(ptr %p, i8 %n) {
entry:
  %limit = and i8 %n, 7
  br label %outer
outer:
  %i = phi i8 [ 0, %entry ], [ %i.next, %outer.latch ]
  %bound = add i8 %i, 1
  %outer.more = icmp ult i8 %i, %limit
  br i1 %outer.more, label %inner, label %exit
inner:
  %j = phi i8 [ 0, %outer ], [ %j.next, %inner.latch ]
  %inner.more = icmp ult i8 %j, %bound
  br i1 %inner.more, label %body, label %outer.latch
body:
  %address = getelementptr i32, ptr %p, i8 %j
  %value = load i32, ptr %address
  %found = icmp eq i32 %value, 15
  br i1 %found, label %exit, label %inner.latch
inner.latch:
  %grown = add i32 %value, 1
  store i32 %grown, ptr %address
  %j.next = add i8 %j, 1
  br label %inner
outer.latch:
  %i.next = add i8 %i, %j
  br label %outer
exit:
  %result = phi i8 [ %bound, %outer ], [ %j, %body ]
  ret i8 %result
}
