; passes: loop-nest
; count: 0 alloca
; This target has its stack in another address space, and LLVM refuses an `alloca` outside that.

target datalayout = "e-p:64:64-p5:32:32-i64:64-n32:64-S32-A5"
target triple = "amdgcn-amd-amdhsa"

define void @f(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %at = getelementptr [20 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  store i32 %sum.next, ptr %at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 9
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 20
  br i1 %j.more, label %outer, label %done
done:
  ret void
}
