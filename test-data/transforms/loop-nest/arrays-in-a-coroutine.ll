; passes: loop-nest
; no-remark: expanded into arrays
; not-run: @f it is a coroutine
; An array of a strip would be an `alloca` of no fixed size, on which `coro-split` gives up.

target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr %frame, ptr %a, i64 noundef %n) presplitcoroutine {
entry:
  %id = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)
  %handle = call ptr @llvm.coro.begin(token %id, ptr %frame)
  br label %again
again:
  br label %outer
outer:
  %j = phi i64 [ 0, %again ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %at = getelementptr inbounds [600 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  store i32 %sum.next, ptr %at
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, %n
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 600
  br i1 %j.more, label %outer, label %wait
wait:
  %how = call i8 @llvm.coro.suspend(token none, i1 false)
  switch i8 %how, label %done [ i8 0, label %again ]
done:
  call void @llvm.coro.end(ptr %handle, i1 false, token none)
  ret void
}

declare token @llvm.coro.id(i32, ptr, ptr, ptr)
declare ptr @llvm.coro.begin(token, ptr)
declare i8 @llvm.coro.suspend(token, i1)
declare void @llvm.coro.end(ptr, i1, token)
