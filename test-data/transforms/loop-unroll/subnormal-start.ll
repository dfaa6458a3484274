; passes: loop-unroll
; changes: no
; This function reads its start as zero, so the product never grows and the loop has no count.
declare void @work()

define void @f() "denormal-fp-math"="preserve-sign,preserve-sign" {
entry:
  br label %loop
loop:
  %x = phi float [ 0x3800000000000000, %entry ], [ %next, %loop ]
  call void @work()
  %next = fmul float %x, 0x4270000000000000
  %more = fcmp olt float %next, 1.0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
