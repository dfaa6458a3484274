; passes: instsimplify
; count: 4 icmp
; count: 0 icmp in @ordinary
@plain = external global i8
@weak = extern_weak global i8
@absolute = external global i8, !absolute_symbol !0
declare extern_weak void @weak_function()
declare !absolute_symbol !0 void @absolute_function()

define i1 @ordinary() {
  %missing = icmp eq ptr @plain, null
  ret i1 %missing
}

define void @special(ptr %out) {
  %a = icmp eq ptr @weak, null
  store i1 %a, ptr %out
  %b = icmp eq ptr @absolute, null
  store i1 %b, ptr %out
  %c = icmp eq ptr @weak_function, null
  store i1 %c, ptr %out
  %d = icmp eq ptr @absolute_function, null
  store i1 %d, ptr %out
  ret void
}

!0 = !{i64 0, i64 256}
