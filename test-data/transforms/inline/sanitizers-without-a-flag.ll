; passes: inline
; changes: no
; remark: its sanitizers are not the caller's
; The checks are added later, to the functions that still have these attributes.
declare void @work()

define void @in_real_time() sanitize_realtime {
  call void @work()
  ret void
}

define void @blocks() sanitize_realtime_blocking {
  call void @work()
  ret void
}

define void @shadows_floats() sanitize_numerical_stability {
  call void @work()
  ret void
}

define void @f() {
  call void @in_real_time()
  call void @blocks()
  call void @shadows_floats()
  ret void
}
