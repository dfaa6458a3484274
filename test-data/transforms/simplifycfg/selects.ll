; passes: simplifycfg
; count: 0 br in @diamond
; count: 0 noundef
; count: 0 select in @may_trap
; count: 0 select in @predictable
define i32 @diamond(i1 %c, i32 %x) {
entry:
  br i1 %c, label %left, label %right
left:
  %a = call noundef i32 @llvm.abs.i32(i32 noundef %x, i1 true)
  br label %join
right:
  %b = add nsw i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %a, %left ], [ %b, %right ]
  ret i32 %result
}

define i32 @may_trap(i32 %x, i32 %y) {
entry:
  %zero = icmp eq i32 %y, 0
  br i1 %zero, label %join, label %divide
divide:
  %quotient = udiv i32 %x, %y
  br label %join
join:
  %result = phi i32 [ 0, %entry ], [ %quotient, %divide ]
  ret i32 %result
}

define i32 @predictable(i1 %c, i32 %x) {
entry:
  br i1 %c, label %rare, label %join, !prof !0
rare:
  %a = add i32 %x, 1
  br label %join
join:
  %result = phi i32 [ %a, %rare ], [ %x, %entry ]
  ret i32 %result
}

!0 = !{!"branch_weights", i32 1, i32 2000}
