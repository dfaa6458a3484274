; passes: default
; options: max_unroll_count=1
; count: 0 alloca
; count: 1 @llvm.smax.i32
; count: 1 load i32
; As clang writes it: the arm loads the element again, and the loop loads its bound through a pointer.
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @greatest(ptr %p, ptr %length) {
entry:
  %i = alloca i32
  %best = alloca i32
  store i32 0, ptr %best
  store i32 0, ptr %i
  br label %test
test:
  %index = load i32, ptr %i
  %bound = load i8, ptr %length
  %wide.bound = zext i8 %bound to i32
  %more = icmp slt i32 %index, %wide.bound
  br i1 %more, label %body, label %exit
body:
  %offset = sext i32 %index to i64
  %address = getelementptr inbounds i32, ptr %p, i64 %offset
  %element = load i32, ptr %address
  %old = load i32, ptr %best
  %greater = icmp sgt i32 %element, %old
  br i1 %greater, label %update, label %step
update:
  %index.again = load i32, ptr %i
  %offset.again = sext i32 %index.again to i64
  %address.again = getelementptr inbounds i32, ptr %p, i64 %offset.again
  %element.again = load i32, ptr %address.again
  store i32 %element.again, ptr %best
  br label %step
step:
  %next = add nsw i32 %index, 1
  store i32 %next, ptr %i
  br label %test
exit:
  %result = load i32, ptr %best
  ret i32 %result
}
