; passes: licm
; changes: no
; The stack is restored before the loop, so the load is defined only because it never runs.
declare ptr @llvm.stacksave.p0()
declare void @llvm.stackrestore.p0(ptr)

define i32 @f(i1 %reads) {
entry:
  %saved = call ptr @llvm.stacksave.p0()
  %slot = alloca i32, align 4
  store i32 1, ptr %slot, align 4
  call void @llvm.stackrestore.p0(ptr %saved)
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %latch ]
  br i1 %reads, label %read, label %latch

read:
  %value = load i32, ptr %slot, align 4
  br label %latch

latch:
  %last = phi i32 [ %i, %loop ], [ %value, %read ]
  %i.next = add i32 %i, 1
  %again = icmp ne i32 %i.next, 4
  br i1 %again, label %loop, label %exit

exit:
  %result = phi i32 [ %last, %latch ]
  ret i32 %result
}
