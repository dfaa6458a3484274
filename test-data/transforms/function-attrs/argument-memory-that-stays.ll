; passes: function-attrs
@kept = global ptr null

declare void @writes_elsewhere() memory(readwrite, argmem: none)

; LLVM refuses `writable` in a function that is said not to write through its arguments.
define void @leaves_result(ptr writable sret(i32) %result) {
  ret void
}

define void @keep(ptr %p) {
  store ptr %p, ptr @kept
  ret void
}

; On the second iteration, the first call can reach what `%p` points to.
define void @keeps_later(ptr %p) {
entry:
  br label %loop
loop:
  %is_first = phi i1 [ true, %entry ], [ false, %loop ]
  call void @writes_elsewhere()
  call void @keep(ptr %p)
  br i1 %is_first, label %loop, label %done
done:
  ret void
}
