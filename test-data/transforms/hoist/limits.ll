; passes: hoist
; changes: yes
declare i32 @next()
declare i32 @personality(...)

; The product leaves both loops, and the sum only the inner one.
define i32 @nested(i32 %a, i32 %b) {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %j.next, %inner ]
  %product = mul nsw i32 %a, %b
  %sum = add i32 %product, %i
  %result = xor i32 %sum, %j
  %j.next = add i32 %j, 1
  %again = icmp ult i32 %j.next, 3
  br i1 %again, label %inner, label %latch
latch:
  %i.next = add i32 %i, 1
  %more = icmp ult i32 %i.next, 3
  br i1 %more, label %outer, label %exit
exit:
  ret i32 %result
}

; The division may trap where the loop is not entered.
define i32 @guarded(i32 %a, i32 %b) {
entry:
  %is_zero = icmp eq i32 %b, 0
  br i1 %is_zero, label %exit, label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %share = udiv i32 %a, %b
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %share, %loop ]
  ret i32 %result
}

; Before the `invoke`, its result is not there.
define i32 @after_invoke() personality ptr @personality {
entry:
  %a = invoke i32 @next() to label %loop unwind label %pad
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %triple = mul i32 %a, 3
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %triple
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}
