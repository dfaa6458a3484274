; passes: function-attrs,dce
; count: 2 call in @f
; Another copy of an `_odr` function may not have lost the store that this one has.
define linkonce_odr void @merged() {
  ret void
}

define weak void @default() {
  ret void
}

define void @exact() {
  ret void
}

define void @f() {
  call void @merged()
  call void @default()
  call void @exact()
  ret void
}
