; passes: licm
; changes: no
declare i32 @get() nounwind willreturn memory(read)
declare void @set(i32) nounwind willreturn memory(inaccessiblemem: readwrite)
declare i32 @first_word(ptr byval(i32)) nounwind willreturn memory(none)
declare ptr @llvm.stacksave.p0() nounwind willreturn
declare void @llvm.stackrestore.p0(ptr) nounwind willreturn

; @get may read what @set writes, though no pointer reaches it.
define void @read_of_inaccessible_memory() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = call i32 @get()
  call void @set(i32 %value)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @store_that_is_passed_by_value(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %p
  %value = call i32 @first_word(ptr byval(i32) %p)
  call void @set(i32 %value)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 4
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @store_before_the_stack_is_popped(i32 %n) {
entry:
  %top = call ptr @llvm.stacksave.p0()
  %array = alloca i32, i32 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  store i32 %i, ptr %array
  call void @llvm.stackrestore.p0(ptr %top)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
