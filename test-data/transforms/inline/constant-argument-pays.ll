; passes: inline,gvn
; options: inline_budget=2
; count: 0 call in @known
; count: 1 call in @unknown
; remark: is over the budget
; Most of the callee goes if its mode is a constant.
define i32 @work(i1 %mode, i32 %x) {
entry:
  br i1 %mode, label %mix, label %fold
mix:
  %a = mul i32 %x, 31
  %b = xor i32 %a, %x
  %c = mul i32 %b, 33
  %d = xor i32 %c, %a
  %e = add i32 %d, %b
  %f = xor i32 %e, %c
  ret i32 %f
fold:
  %g = lshr i32 %x, 16
  %h = xor i32 %g, %x
  %i = lshr i32 %h, 8
  %j = xor i32 %i, %h
  %k = lshr i32 %j, 4
  %l = xor i32 %k, %j
  ret i32 %l
}

define i32 @known(i32 %x) {
  %y = call i32 @work(i1 true, i32 %x)
  ret i32 %y
}

define i32 @unknown(i1 %mode, i32 %x) {
  %y = call i32 @work(i1 %mode, i32 %x)
  ret i32 %y
}
