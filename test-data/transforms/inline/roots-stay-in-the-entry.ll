; passes: inline
; count: 1 @branches in @roots
; remark: what follows it must stay in the entry block
; not-run: @roots the interpreter has no collector
; Only the call after `llvm.gcroot` may split the block.
declare void @use(ptr)
declare void @llvm.gcroot(ptr, ptr)

define void @branches(i1 %wanted) {
entry:
  br i1 %wanted, label %then, label %done
then:
  call void @use(ptr null)
  br label %done
done:
  ret void
}

define void @roots(i1 %wanted) gc "ocaml" {
  call void @branches(i1 %wanted)
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  call void @branches(i1 %wanted)
  ret void
}
