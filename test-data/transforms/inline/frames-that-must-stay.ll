; passes: inline
; changes: no
; remark: it is a link in a chain of tail calls
; remark: what follows it must stay in the entry block
; remark: it has an `alloca` that is not static
; remark: it runs in another mode of the processor
; not-run: @escapes the interpreter has no `llvm.localescape`
declare tailcc void @last(i8)
declare void @use()
declare void @pops(ptr inalloca(i32))
declare void @llvm.localescape(...)

define tailcc void @link(i8 %x) {
  tail call tailcc void @last(i8 %x)
  ret void
}

define tailcc void @chain(i8 %x) {
  tail call tailcc void @link(i8 %x)
  ret void
}

define void @branches(i1 %wanted) {
entry:
  br i1 %wanted, label %then, label %done
then:
  call void @use()
  br label %done
done:
  ret void
}

define void @escapes(i1 %wanted) {
  %slot = alloca i32
  call void @branches(i1 %wanted)
  call void (...) @llvm.localescape(ptr %slot)
  ret void
}

define void @pushes() {
  %arguments = alloca inalloca i32
  call void @pops(ptr inalloca(i32) %arguments)
  ret void
}

define void @streams() "aarch64_pstate_sm_enabled" {
  call void @use()
  ret void
}

define void @f() {
  call void @pushes()
  call void @streams()
  ret void
}
