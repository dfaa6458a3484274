; passes: gvn
; changes: no
declare double @rounded(double) nounwind willreturn memory(none)
declare void @change_mode()

define double @under_another_rounding_mode(double %x, ptr %out) strictfp {
  %before = call double @rounded(double %x) strictfp
  store double %before, ptr %out
  call void @change_mode() strictfp
  %after = call double @rounded(double %x) strictfp
  ret double %after
}

define double @not_to_be_merged(double %x, ptr %out) {
  %first = call double @rounded(double %x) nomerge
  store double %first, ptr %out
  %second = call double @rounded(double %x) nomerge
  ret double %second
}

declare i32 @thread() speculatable nounwind willreturn memory(none)
declare void @suspend()

define i32 @in_another_thread(ptr %out) presplitcoroutine {
  %before = call i32 @thread()
  store i32 %before, ptr %out
  call void @suspend()
  %after = call i32 @thread()
  ret i32 %after
}
