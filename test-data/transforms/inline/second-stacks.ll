; passes: inline
; count: 1 @shadowed in @sets_up_shadow
; count: 1 @split in @sets_up_split
; A function that sets up a second stack must not use it in its own prologue.
declare void @set_up()
declare void @work(ptr)

define void @shadowed() shadowcallstack {
  call void @work(ptr null)
  ret void
}

define void @sets_up_shadow() {
  call void @set_up()
  call void @shadowed()
  ret void
}

define void @split() safestack {
  %buffer = alloca [16 x i8]
  call void @work(ptr %buffer)
  ret void
}

define void @sets_up_split() {
  call void @set_up()
  call void @split()
  ret void
}
