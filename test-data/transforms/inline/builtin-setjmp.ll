; passes: inline
; count: 1 @attempt in @f
; not-run: @attempt it uses `__builtin_setjmp`
; not-run: @f it uses `__builtin_setjmp`
; Nothing declares that the intrinsic returns twice. After the jump, %flag must still be one.
@buffer = global [5 x ptr] zeroinitializer

declare void @jump()

define void @attempt(ptr %flag) {
  %second = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  %is_first = icmp eq i32 %second, 0
  br i1 %is_first, label %first, label %done
first:
  store i32 1, ptr %flag
  call void @jump()
  unreachable
done:
  ret void
}

define i32 @f() {
  %flag = alloca i32
  store i32 0, ptr %flag
  call void @attempt(ptr %flag)
  %result = load i32, ptr %flag
  ret i32 %result
}
