; passes: loop-nest
; remark: with 1 scalar expanded into arrays
; `%w` has one value. Of two copies, LLVM would fuse only the one whose product has no other use.

target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias %a, ptr noalias %b, float %p) "target-cpu"="haswell" {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  %t = trunc i64 %j to i32
  %c = sitofp i32 %t to float
  %m = fmul contract float %c, %p
  %w = fadd contract float %m, -1.0
  %bj = getelementptr [2 x float], ptr %b, i64 %j
  %bk = getelementptr float, ptr %bj, i64 1
  store float %w, ptr %bj
  store float %m, ptr %bk
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %at = getelementptr [32 x float], ptr %a, i64 %i, i64 %j
  store float %w, ptr %at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 20
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 32
  br i1 %j.more, label %outer, label %done
done:
  ret void
}
