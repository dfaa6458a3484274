; passes: assert-dependences
; changes: no
; remark: it makes objects, which may share an address
; A back end gives both variables one slot, where the stores would seem to meet.
define void @f() {
entry:
  %first = alloca i32
  %second = alloca i32
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @llvm.lifetime.start.p0(ptr %first)
  store i32 %i, ptr %first
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  store i32 %i, ptr %second
  call void @llvm.lifetime.end.p0(ptr %second)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  ret void
}
