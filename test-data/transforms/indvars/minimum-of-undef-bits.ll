; passes: indvars
; count: 1 freeze
; The minimum is at most 5 whatever %x is. A compare and a select could each see another %x.
declare i8 @llvm.umin.i8(i8, i8)

define i8 @f(i8 noundef %n) {
entry:
  %never.set = alloca i8
  %x = load i8, ptr %never.set
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %least = call i8 @llvm.umin.i8(i8 %x, i8 5)
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i8 %least
}
