; passes: indvars
; remark: computed 1 exit value
; The look-alike is the product only if both uses of %x agree.
define i32 @f(i32 noundef %a, i32 noundef %b, ptr %out) {
entry:
  %slot = alloca i32
  %unset = load i32, ptr %slot
  %bit = and i32 %unset, 1
  %x = or i32 %bit, 16
  %any = icmp ugt i32 %x, 1
  br i1 %any, label %before, label %exit
before:
  %left = add i32 %a, %x
  %back = sub i32 %left, %x
  %alike = mul i32 %back, %b
  store i32 %alike, ptr %out
  br label %loop
loop:
  %i = phi i32 [ 0, %before ], [ %next, %loop ]
  %product = mul i32 %a, %b
  store i32 %x, ptr %out
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  %result = phi i32 [ 0, %entry ], [ %product, %loop ]
  ret i32 %result
}
