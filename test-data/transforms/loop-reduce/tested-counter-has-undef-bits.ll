; passes: loop-reduce
; remark: moved the exit test
; count: 1 freeze
; The offset is 16 or 17 at each use, and is only stored. A counter that starts there must be
; frozen before the exit may test it.
define void @f(ptr %out) {
entry:
  %slot = alloca i32
  %unset = load i32, ptr %slot
  %bit = and i32 %unset, 1
  %offset = or i32 %bit, 16
  %any = icmp ugt i32 %offset, 1
  br i1 %any, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %i, 6
  %sum = add i32 %product, %offset
  store i32 %sum, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
