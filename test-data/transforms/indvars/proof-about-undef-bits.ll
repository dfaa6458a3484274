; passes: indvars
; count: 3 call
; A proof bounds a mask, a choice or a carried value by its operands. That holds only if both
; uses of %x agree, so each minimum has to stay.
define void @mask(ptr %out, i8 noundef %start, i8 noundef %mask) {
entry:
  %slot = alloca i8
  %x = load i8, ptr %slot
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %sum = add i8 %i, %x
  %difference = sub i8 %sum, %x
  %masked = and i8 %difference, %mask
  %least = call i8 @llvm.umin.i8(i8 %masked, i8 %i)
  store i8 %least, ptr %out
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @choice(ptr %out, i8 noundef %start, i1 noundef %which) {
entry:
  %slot = alloca i8
  %x = load i8, ptr %slot
  br label %loop
loop:
  %i = phi i8 [ %start, %entry ], [ %next, %loop ]
  %sum = add i8 %i, %x
  %difference = sub i8 %sum, %x
  %chosen = select i1 %which, i8 %difference, i8 0
  %least = call i8 @llvm.umin.i8(i8 %chosen, i8 %i)
  store i8 %least, ptr %out
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @carried(ptr %out, i8 noundef %limit, i8 noundef %mask) {
entry:
  %slot = alloca i8
  %x = load i8, ptr %slot
  %sum = add i8 %limit, %x
  %difference = sub i8 %sum, %x
  br label %outer
outer:
  %value = phi i8 [ %difference, %entry ], [ %masked, %latch ]
  %round = phi i8 [ 0, %entry ], [ %round.next, %latch ]
  br label %inner
inner:
  %i = phi i8 [ %limit, %outer ], [ %next, %inner ]
  %least = call i8 @llvm.umin.i8(i8 %value, i8 %i)
  store i8 %least, ptr %out
  %next = add nuw i8 %i, 1
  %more = icmp ult i8 %next, 20
  br i1 %more, label %inner, label %latch
latch:
  %masked = and i8 %mask, %value
  %round.next = add i8 %round, 1
  %again = icmp ult i8 %round.next, 3
  br i1 %again, label %outer, label %exit
exit:
  ret void
}
