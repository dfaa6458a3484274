; passes: gvn
; count: 0 load in @other_field
; count: 0 load in @private
; count: 1 load in @overlap
; count: 1 load in @one_arm_writes
; count: 0 load in @reads_only
; count: 1 load in @loop_writes
; count: 1 phi in @loop_writes
declare void @anything(ptr)
declare void @look(ptr) memory(read)

define i32 @other_field(ptr %p, i32 %x, i1 %c) {
entry:
  store i32 %x, ptr %p
  br i1 %c, label %write, label %join
write:
  %second = getelementptr i32, ptr %p, i64 1
  store i32 1, ptr %second
  br label %join
join:
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @private(ptr noalias %p, ptr %q) {
  store i32 5, ptr %p
  call void @anything(ptr %q)
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @overlap(ptr %p) {
  store i32 5, ptr %p
  %last = getelementptr i8, ptr %p, i64 3
  store i8 1, ptr %last
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @one_arm_writes(ptr %p, ptr %q, i1 %c) {
entry:
  store i32 5, ptr %p
  br i1 %c, label %write, label %join
write:
  store i32 6, ptr %q
  br label %join
join:
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @reads_only(ptr %p) {
  store i32 5, ptr %p
  call void @look(ptr %p)
  %result = load i32, ptr %p
  ret i32 %result
}

define i32 @loop_writes(ptr %p) {
entry:
  %first = load i32, ptr %p
  br label %loop
loop:
  %now = load i32, ptr %p
  %next = add i32 %now, 1
  store i32 %next, ptr %p
  %more = icmp ult i32 %now, 20
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %first
}
