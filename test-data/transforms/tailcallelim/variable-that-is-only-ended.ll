; passes: tailcallelim
; changes: no
; The variable is alive when the function begins. With no start, it would be dead in the second round.
declare void @llvm.lifetime.end.p0(ptr)
declare void @use(ptr)
define void @f(i3 %n) {
  %a = alloca i32
  store i32 1, ptr %a
  call void @use(ptr %a)
  call void @llvm.lifetime.end.p0(ptr %a)
  %z = icmp eq i3 %n, 0
  br i1 %z, label %d, label %r
r:
  %m = sub i3 %n, 1
  tail call void @f(i3 %m)
  ret void
d:
  ret void
}
