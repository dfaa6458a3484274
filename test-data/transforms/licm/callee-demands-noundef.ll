; passes: licm
; changes: no
; The argument may be poison where the call does not run, and the callee forbids that.
define i32 @twice(i32 noundef %x) speculatable memory(none) nounwind willreturn {
  %r = add i32 %x, %x
  ret i32 %r
}
define i32 @f(i32 %by) {
entry:
  %x = shl i32 1, %by
  %ok = icmp ult i32 %by, 32
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%n, %latch]
  br i1 %ok, label %then, label %latch
then:
  %v = call i32 @twice(i32 %x)
  br label %latch
latch:
  %s = phi i32 [%v, %then], [1, %loop]
  %n = add i32 %i, 1
  %d = icmp eq i32 %n, 3
  br i1 %d, label %exit, label %loop
exit:
  ret i32 %s
}
