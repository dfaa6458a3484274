; passes: inline
; The LangRef says what inlining does with each of these attributes.
declare void @work()

define void @strong() sspstrong {
  call void @work()
  ret void
}

; It may run before the guard's value is set, so it gains no protector.
define void @unprotected() {
  call void @strong()
  ret void
}

define void @upgraded() ssp {
  call void @strong()
  ret void
}

define void @small_probes() "stack-probe-size"="1024" {
  call void @work()
  ret void
}

define void @takes_the_smaller() "stack-probe-size"="8192" {
  call void @small_probes()
  ret void
}

define void @keeps_the_smaller() "stack-probe-size"="512" {
  call void @small_probes()
  ret void
}

define void @not_profiled() noprofile {
  call void @work()
  ret void
}

define void @profiled() {
  call void @not_profiled()
  ret void
}
