; passes: tailcallelim
; changes: no
; not-run: @escapes the interpreter has no `llvm.localescape`
declare i8 @other(i8)
declare void @llvm.localescape(...)

; No sum can be added after the `musttail` call.
define i8 @hands_over(i8 %n) {
entry:
  %is_zero = icmp eq i8 %n, 0
  br i1 %is_zero, label %done, label %deeper
done:
  %last = musttail call i8 @other(i8 %n)
  ret i8 %last
deeper:
  %half = lshr i8 %n, 1
  %rest = call i8 @hands_over(i8 %half)
  %sum = add i8 %rest, %n
  ret i8 %sum
}

define void @escapes(i1 %stop) {
entry:
  %slot = alloca i32
  call void (...) @llvm.localescape(ptr %slot)
  br i1 %stop, label %done, label %deeper
done:
  ret void
deeper:
  tail call void @escapes(i1 true)
  ret void
}

define void @marked(i1 %stop) {
entry:
  br i1 %stop, label %done, label %deeper
done:
  ret void
deeper:
  notail call void @marked(i1 true)
  ret void
}

define void @disabled(i1 %stop) "disable-tail-calls"="true" {
entry:
  br i1 %stop, label %done, label %deeper
done:
  ret void
deeper:
  call void @disabled(i1 true)
  ret void
}
