; What parameters, calls and alias scopes promise of the memory that is accessed.

@bytes = global [128 x i8] zeroinitializer
@other = global i8 7
@seven = constant i8 7
@saved = global ptr null
@text = constant [3 x i8] c"hi\00"

declare ptr @malloc(i64)
declare void @free(ptr)
declare i32 @puts(ptr)
declare i64 @strlen(ptr)
declare void @unknown()

define i8 @store_then_load(ptr noalias %to, ptr %from) {
  store i8 1, ptr %to
  %x = load i8, ptr %from
  ret i8 %x
}

; gives: both through a `noalias` parameter and otherwise
define i8 @noalias_is_broken() {
  %x = call i8 @store_then_load(ptr @bytes, ptr @bytes)
  ret i8 %x
}

; gives: 1
define i8 @noalias_speaks_of_bytes_and_of_one_call() {
  %second = getelementptr i8, ptr @bytes, i64 1
  %x = call i8 @store_then_load(ptr @bytes, ptr %second)
  %y = call i8 @store_then_load(ptr %second, ptr @bytes)
  ret i8 %y
}

define i8 @load_both(ptr noalias %one, ptr noalias %other, i1 %then_store) {
  %x = load i8, ptr %one
  %y = load i8, ptr %other
  br i1 %then_store, label %store, label %done
store:
  store i8 0, ptr %one
  br label %done
done:
  %sum = add i8 %x, %y
  ret i8 %sum
}

; gives: 14
define i8 @noalias_allows_shared_reads() {
  %x = call i8 @load_both(ptr @other, ptr @other, i1 false)
  ret i8 %x
}

; gives: both through a `noalias` parameter and otherwise
define i8 @a_later_store_spoils_shared_reads() {
  %x = call i8 @load_both(ptr @other, ptr @other, i1 true)
  ret i8 %x
}

define void @fill_then_peek(ptr noalias %to, ptr %from) {
  call void @llvm.memset.p0.i64(ptr %to, i8 1, i64 10, i1 false)
  %x = load i8, ptr %from
  ret void
}

; gives: both through a `noalias` parameter and otherwise
define void @last_byte_of_a_fill() {
  call void @fill_then_peek(ptr getelementptr (i8, ptr @bytes, i64 60), ptr getelementptr (i8, ptr @bytes, i64 69))
  ret void
}

; gives: void
define void @bytes_beside_a_fill() {
  call void @fill_then_peek(ptr getelementptr (i8, ptr @bytes, i64 60), ptr getelementptr (i8, ptr @bytes, i64 70))
  call void @fill_then_peek(ptr getelementptr (i8, ptr @bytes, i64 60), ptr getelementptr (i8, ptr @bytes, i64 59))
  ret void
}

define void @save(ptr noalias %p) {
  store ptr %p, ptr @saved
  ret void
}

define i8 @use_copies(ptr noalias %p) {
  call void @save(ptr %p)
  %slot = alloca ptr
  call void @llvm.memcpy.p0.p0.i64(ptr %slot, ptr @saved, i64 8, i1 false)
  %copy = load ptr, ptr %slot
  store i8 2, ptr %copy
  %address = ptrtoint ptr %p to i64
  %cast = inttoptr i64 %address to ptr
  store i8 3, ptr %cast
  %x = load i8, ptr %p
  ret i8 %x
}

; gives: 3
define i8 @copies_are_based_on_the_parameter() {
  %x = call i8 @use_copies(ptr @bytes)
  ret i8 %x
}

; gives: both through a `noalias` parameter and otherwise
define i8 @a_copy_from_an_earlier_call_is_not() {
  call void @save(ptr @bytes)
  %old = load ptr, ptr @saved
  %x = call i8 @store_then_load(ptr @bytes, ptr %old)
  ret i8 %x
}

define i8 @count_down(ptr noalias %p, i8 %n) {
  %done = icmp eq i8 %n, 0
  br i1 %done, label %end, label %again
again:
  store i8 %n, ptr %p
  %less = sub i8 %n, 1
  %ignored = call i8 @count_down(ptr %p, i8 %less)
  br label %end
end:
  %x = load i8, ptr %p
  ret i8 %x
}

; gives: 1
define i8 @deep_recursion_is_no_fault() {
  %x = call i8 @count_down(ptr @bytes, i8 100)
  ret i8 %x
}

define void @read_then_free(ptr noalias %p, ptr %freed) {
  %x = load i8, ptr %p
  call void @free(ptr %freed)
  ret void
}

; gives: both through a `noalias` parameter and otherwise
define void @freeing_modifies() {
  %p = call ptr @malloc(i64 1)
  call void @read_then_free(ptr %p, ptr %p)
  ret void
}

define void @set(ptr %p) {
  store i8 5, ptr %p
  ret void
}

define i8 @get(ptr %p) {
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @set_first_get_second(ptr %first, ptr %second) {
  call void @set(ptr %first)
  %x = call i8 @get(ptr %second)
  ret i8 %x
}

; gives: a write through a `readonly` parameter
define i8 @readonly_holds_in_callees() {
  %x = call i8 @set_first_get_second(ptr readonly @other, ptr @other)
  ret i8 %x
}

; gives: 5
define i8 @readonly_speaks_of_one_pointer() {
  %x = call i8 @set_first_get_second(ptr @other, ptr readonly @other)
  ret i8 %x
}

; gives: an access through a `readnone` parameter
define i8 @readnone_parameter() {
  %x = call i8 @get(ptr readnone @other)
  ret i8 %x
}

; gives: poison
define i8 @writeonly_hides_what_was_there() {
  %x = call i8 @get(ptr writeonly @other)
  ret i8 %x
}

; gives: 5
define i8 @writeonly_shows_what_was_written() {
  %x = call i8 @set_first_get_second(ptr writeonly @other, ptr writeonly @other)
  ret i8 %x
}

; gives: a write that `memory(…)` rules out
define void @write_in_a_reader() memory(read) {
  call void @set(ptr @other)
  ret void
}

; gives: 12
define i8 @locals_and_constants_are_no_memory() memory(none) {
  %local = alloca i8
  %x = call i8 @set_first_get_second(ptr %local, ptr %local)
  %y = load i8, ptr @seven
  %sum = add i8 %x, %y
  ret i8 %sum
}

; gives: poison
define i8 @read_that_is_ruled_out() memory(argmem: read) {
  %x = load i8, ptr @other
  ret i8 %x
}

; gives: 5
define i8 @argument_memory() {
  %x = call i8 @set_first_get_second(ptr @other, ptr @other) memory(argmem: readwrite)
  ret i8 %x
}

define void @set_indirectly(ptr %holder) memory(argmem: readwrite) {
  %p = load ptr, ptr %holder
  store i8 5, ptr %p
  ret void
}

; gives: a write that `memory(…)` rules out
define void @a_loaded_pointer_is_no_argument() {
  store ptr @other, ptr @saved
  call void @set_indirectly(ptr @saved)
  ret void
}

define i8 @get_lane(<2 x ptr> %pointers) memory(argmem: read) {
  %p = extractelement <2 x ptr> %pointers, i32 1
  %x = load i8, ptr %p
  ret i8 %x
}

; gives: 7
define i8 @a_lane_is_an_argument() {
  %x = call i8 @get_lane(<2 x ptr> <ptr null, ptr @other>)
  ret i8 %x
}

; gives: a write that `memory(…)` rules out
define i32 @output_is_a_write() memory(read) {
  %x = call i32 @puts(ptr @text)
  ret i32 %x
}

; gives: a write that `memory(…)` rules out
define void @so_is_an_unknown_call() memory(read) {
  call void @unknown()
  ret void
}

; gives: a `tail` call accesses its caller's stack
define void @tail_call_uses_an_alloca() {
  %local = alloca i8
  tail call void @set(ptr %local)
  ret void
}

; gives: a `tail` call accesses its caller's stack
define i64 @tail_call_of_the_library() {
  %local = alloca i8
  store i8 0, ptr %local
  %length = tail call i64 @strlen(ptr %local)
  ret i64 %length
}

; gives: a `tail` call accesses its caller's stack
define void @tail_call_of_an_intrinsic() {
  %local = alloca i8
  tail call void @llvm.memset.p0.i64(ptr %local, i8 0, i64 1, i1 false)
  ret void
}

define void @forward(ptr %p) {
  %unused = alloca i8
  tail call void @set(ptr %p)
  ret void
}

; gives: 5
define i8 @tail_call_may_use_older_frames() {
  %local = alloca i8
  call void @forward(ptr %local)
  %x = load i8, ptr %local
  ret i8 %x
}

define i8 @get_copy(ptr byval(i8) %p) {
  %x = load i8, ptr %p
  ret i8 %x
}

define i8 @forward_copy(ptr byval(i8) %p) {
  %x = tail call i8 @get(ptr %p)
  ret i8 %x
}

; gives: 3
define i8 @tail_call_may_copy_an_alloca() {
  %local = alloca i8
  store i8 3, ptr %local
  %x = tail call i8 @get_copy(ptr byval(i8) %local)
  ret i8 %x
}

; gives: a `tail` call accesses its caller's stack
define i8 @a_copy_belongs_to_the_callee() {
  %x = call i8 @forward_copy(ptr byval(i8) @other)
  ret i8 %x
}

; gives: their alias scopes keep them apart
define void @scopes_are_broken() {
  store i16 1, ptr @bytes, align 1, !alias.scope !10
  %x = load i8, ptr getelementptr (i8, ptr @bytes, i64 1), !noalias !10
  ret void
}

; gives: their alias scopes keep them apart
define void @scopes_of_a_call_cover_its_callee() {
  %x = load i8, ptr @other, !alias.scope !10
  call void @set(ptr @other), !noalias !10
  ret void
}

; gives: 7
define i8 @scopes_allow_shared_reads() {
  %x = load i8, ptr @other, !alias.scope !10
  %y = load i8, ptr @other, !noalias !10
  store i8 0, ptr @other
  ret i8 %y
}

; gives: void
define void @all_scopes_of_a_domain_must_be_apart() {
  store i8 1, ptr @other, !alias.scope !11
  store i8 2, ptr @other, !noalias !10
  ret void
}

; gives: their alias scopes keep them apart
define void @one_domain_is_enough() {
  store i8 1, ptr @other, !alias.scope !12
  store i8 2, ptr @other, !noalias !10
  ret void
}

define void @move(ptr %from, ptr %to) {
  %x = load i8, ptr %from, !alias.scope !10
  store i8 %x, ptr %to, !noalias !10
  ret void
}

; gives: 7
define i8 @a_scope_lasts_for_one_call() {
  call void @move(ptr @other, ptr @bytes)
  call void @move(ptr @bytes, ptr @other)
  %x = load i8, ptr @other
  ret i8 %x
}

; Each iteration loads what the last one stored. Only the first scope is declared anew.
define void @shift(i1 %uses_outer_scope) {
entry:
  call void @llvm.experimental.noalias.scope.decl(metadata !13)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  call void @llvm.experimental.noalias.scope.decl(metadata !10)
  %next = add i64 %i, 1
  %from = getelementptr i8, ptr @bytes, i64 %i
  %to = getelementptr i8, ptr @bytes, i64 %next
  %x = load i8, ptr %from, !alias.scope !12
  br i1 %uses_outer_scope, label %outer, label %inner
outer:
  store i8 %x, ptr %to, !noalias !12
  br label %latch
inner:
  store i8 %x, ptr %to, !noalias !10
  br label %latch
latch:
  %more = icmp ult i64 %next, 20
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; gives: void
define void @a_declaration_begins_a_scope_anew() {
  call void @shift(i1 false)
  ret void
}

; gives: their alias scopes keep them apart
define void @but_no_other_scope() {
  call void @shift(i1 true)
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = distinct !{!3}
!4 = distinct !{!4, !3}
!10 = !{!1}
!11 = !{!1, !2}
!12 = !{!1, !4}
!13 = !{!4}

define ptr @keep(ptr captures(address) %pointer) {
  store ptr %pointer, ptr @saved
  ret ptr %pointer
}

; gives: a pointer that a call was not to capture
define i8 @captured_in_memory() {
  call ptr @keep(ptr @other)
  %kept = load ptr, ptr @saved
  %x = load i8, ptr %kept
  ret i8 %x
}

; gives: a pointer that a call was not to capture
define i8 @captured_in_the_result() {
  %kept = call ptr @keep(ptr @other)
  %x = load i8, ptr %kept
  ret i8 %x
}

; gives: 7
define i8 @captures_speaks_of_one_copy_of_the_pointer() {
  call ptr @keep(ptr @other)
  %x = load i8, ptr @other
  ret i8 %x
}
