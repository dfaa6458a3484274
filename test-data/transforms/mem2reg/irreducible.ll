; passes: mem2reg
; count: 0 alloca
; count: 2 phi
define i8 @f(i8 %x, i1 %start) {
entry:
  %v = alloca i8
  store i8 %x, ptr %v
  br i1 %start, label %halve, label %step
halve:
  %a = load i8, ptr %v
  %half = lshr i8 %a, 1
  store i8 %half, ptr %v
  %done = icmp ult i8 %half, 2
  br i1 %done, label %exit, label %step
step:
  %b = load i8, ptr %v
  %less = sub i8 %b, 1
  store i8 %less, ptr %v
  br label %halve
exit:
  %result = load i8, ptr %v
  ret i8 %result
}
