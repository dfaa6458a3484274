; passes: globalopt,instsimplify
; count: 3 load in @read
; Each variable is written, under another spelling of its name or under a name like an intrinsic's.
@a = internal global i32 1
@"\62" = internal global i32 1
@llvm.counter = internal global i32 1

define void @write(i32 %x) {
  store i32 %x, ptr @"\61"
  store i32 %x, ptr @b
  store i32 %x, ptr @llvm.counter
  ret void
}

define i32 @read(i32 %x) {
  call void @write(i32 %x)
  %a = load i32, ptr @a
  %b = load i32, ptr @"\62"
  %counter = load i32, ptr @llvm.counter
  %two = add i32 %a, %b
  %three = add i32 %two, %counter
  ret i32 %three
}
