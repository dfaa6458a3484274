; passes: memcpyopt
; count: 1 @llvm.memcpy.p0.p0.i64 in @carries
; count: 0 @llvm.memcpy.p0.p0.i64 in @starts_anew
; The destination starts anew on each iteration, so it cannot hold what the temporary carries round.
declare void @use(i32)

define internal void @step(ptr captures(none) %state, i1 %is_first) {
  %old = load i32, ptr %state
  %next = add i32 %old, 1
  %new = select i1 %is_first, i32 0, i32 %next
  store i32 %new, ptr %state
  ret void
}

define void @carries() {
entry:
  %state = alloca i32, align 4
  %copy = alloca i32, align 4
  br label %loop
loop:
  %is_first = phi i1 [ true, %entry ], [ false, %loop ]
  call void @llvm.lifetime.start.p0(ptr %copy)
  call void @step(ptr %state, i1 %is_first)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %state, i64 4, i1 false)
  %x = load i32, ptr %copy
  call void @use(i32 %x)
  call void @llvm.lifetime.end.p0(ptr %copy)
  br i1 %is_first, label %loop, label %done
done:
  ret void
}

define void @starts_anew() {
entry:
  %state = alloca i32, align 4
  %copy = alloca i32, align 4
  br label %loop
loop:
  %is_first = phi i1 [ true, %entry ], [ false, %loop ]
  call void @llvm.lifetime.start.p0(ptr %copy)
  call void @llvm.lifetime.start.p0(ptr %state)
  call void @step(ptr %state, i1 true)
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %state, i64 4, i1 false)
  call void @llvm.lifetime.end.p0(ptr %state)
  %x = load i32, ptr %copy
  call void @use(i32 %x)
  call void @llvm.lifetime.end.p0(ptr %copy)
  br i1 %is_first, label %loop, label %done
done:
  ret void
}
