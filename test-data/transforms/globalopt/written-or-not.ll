; passes: globalopt,instsimplify
; count: 3 load in @f
; Only the first can be seen never to change.
@fixed = internal global i32 1
@stored = internal global i32 2
@handed_out = internal global i32 3
@visible = global i32 4

declare void @keep(ptr)

define i32 @f() {
  %a = load i32, ptr @fixed
  %b = load i32, ptr @stored
  %c = load i32, ptr @handed_out
  %d = load i32, ptr @visible
  %ab = add i32 %a, %b
  %cd = add i32 %c, %d
  %sum = add i32 %ab, %cd
  ret i32 %sum
}

define void @change(i32 %x) {
  store i32 %x, ptr @stored
  call void @keep(ptr @handed_out)
  ret void
}
