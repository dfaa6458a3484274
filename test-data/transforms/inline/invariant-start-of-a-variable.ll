; passes: inline
; count: 0 @llvm.invariant.start.p0 in @twice
; count: 1 @llvm.invariant.start.p0 in @for_good
; The promise ended with the callee's variable. Of the copy it would hold in the next iteration too.
@setting = global i8 0

declare void @look_at(ptr)

define void @shows(i8 %value) {
  %variable = alloca i8
  store i8 %value, ptr %variable
  %promise = call ptr @llvm.invariant.start.p0(i64 1, ptr %variable)
  call void @look_at(ptr %variable)
  ret void
}

define void @twice() {
entry:
  br label %loop

loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  call void @shows(i8 %i)
  %next = add i8 %i, 1
  %more = icmp ult i8 %next, 2
  br i1 %more, label %loop, label %done

done:
  ret void
}

define void @seals(ptr %p) {
  %promise = call ptr @llvm.invariant.start.p0(i64 1, ptr %p)
  ret void
}

define void @for_good() {
  call void @seals(ptr @setting)
  ret void
}
