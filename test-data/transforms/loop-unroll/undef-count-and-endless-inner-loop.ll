; passes: loop-unroll
; count: 1 freeze
; The bound is 1 or 3 at each use, and the inner loop may keep it from ever being tested.
define void @f(i1 noundef %stuck) {
entry:
  %slot = alloca i32
  %unset = load i32, ptr %slot
  %bit = and i32 %unset, 2
  %n = or i32 %bit, 1
  %any = icmp ugt i32 %n, 0
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  br i1 %stuck, label %inner, label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.unroll.count", i32 2}}
