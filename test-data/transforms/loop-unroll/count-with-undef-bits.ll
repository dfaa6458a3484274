; passes: loop-unroll
; options: forced_unroll_count=4
; count: 1 freeze
; The bound is 16 or 17 at each use. That decides every test before the early exit, but it does
; not decide whether four more iterations are left.
define i32 @f(i32 noundef %stop) {
entry:
  %slot = alloca i32
  %unset = load i32, ptr %slot
  %bit = and i32 %unset, 1
  %n = or i32 %bit, 16
  %any = icmp ugt i32 %n, 1
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hash = xor i32 %i, 5
  %found = icmp eq i32 %hash, %stop
  br i1 %found, label %exit, label %latch
latch:
  %next = add nuw i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  %last = phi i32 [ 0, %entry ], [ %i, %loop ], [ %i, %latch ]
  ret i32 %last
}
