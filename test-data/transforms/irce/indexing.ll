; passes: irce
; remark: split off a main loop without 2 range checks
; count: 2 label %fail
; call: @f(buffer0, 20, 30, 30)
; call: @f(buffer0, 20, 20, 21)
; call: @f(buffer0, 20, 20, 20)
; call: @f(buffer0, 20, 7, 30)
declare void @panic(i8)

define i32 @f(ptr %p, i8 %n, i8 %length, i8 %other) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %sum = phi i32 [ 0, %entry ], [ %grown, %latch ]
  %inside = icmp ult i8 %i, %length
  br i1 %inside, label %read, label %fail
read:
  %index = zext i8 %i to i64
  %address = getelementptr i32, ptr %p, i64 %index
  %value = load i32, ptr %address
  %next = add i8 %i, 1
  %outside = icmp ule i8 %other, %next
  br i1 %outside, label %fail, label %latch
latch:
  %grown = add i32 %sum, %value
  store i32 %grown, ptr %address
  %more = icmp ult i8 %next, %n
  br i1 %more, label %loop, label %exit
fail:
  %bad = phi i8 [ %i, %loop ], [ %next, %read ]
  call void @panic(i8 %bad)
  unreachable
exit:
  ret i32 %grown
}
