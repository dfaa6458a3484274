; Branches, calls and the promises of attributes.

define i8 @strict(i8 noundef range(i8 0, 10) %digit) {
  ret i8 %digit
}

define void @wants_room(ptr dereferenceable(8) %place) {
  ret void
}

define i32 @depth(i32 %n) {
  %done = icmp eq i32 %n, 0
  br i1 %done, label %bottom, label %down
bottom:
  ret i32 0
down:
  %less = sub i32 %n, 1
  %below = call i32 @depth(i32 %less)
  %r = add i32 %below, 1
  ret i32 %r
}

; gives: a branch depends on poison
define void @branch_on_poison() {
  br i1 poison, label %next, label %next
next:
  ret void
}

; gives: a branch depends on undef
define void @switch_on_undef() {
  switch i8 undef, label %next []
next:
  ret void
}

; gives: `unreachable` is reached
define void @dead_end() {
  unreachable
}

; gives: an assumption is false
define void @false_assumption() {
  call void @llvm.assume(i1 false)
  ret void
}

; gives: 9
define i8 @in_range() {
  %r = call i8 @strict(i8 9)
  ret i8 %r
}

; gives: a `noundef` value is poison
define i8 @out_of_range() {
  %r = call i8 @strict(i8 10)
  ret i8 %r
}

; gives: poison
define i8 @result_out_of_range() {
  %r = call range(i8 0, 5) i8 @strict(i8 5)
  ret i8 %r
}

define noundef i8 @lenient(i8 range(i8 0, 10) %digit) {
  ret i8 5
}

@lenient_pointer = global ptr @lenient

; gives: a `noundef` value is poison
define i8 @argument_through_a_pointer() {
  %callee = load ptr, ptr @lenient_pointer
  %r = call i8 %callee(i8 noundef 10)
  ret i8 %r
}

; gives: a `noundef` value is poison
define i8 @result_through_a_pointer() {
  %callee = load ptr, ptr @lenient_pointer
  %r = call range(i8 0, 5) i8 %callee(i8 1)
  ret i8 %r
}

define dereferenceable(1) ptr @own_variable() {
  %variable = alloca i8
  ret ptr %variable
}

; gives: `dereferenceable(1)`
define void @dead_result_through_a_pointer() {
  %callee = select i1 true, ptr @own_variable, ptr null
  call ptr %callee()
  ret void
}

; gives: a `noundef` value is undef
define noundef i8 @undef_result() {
  ret i8 undef
}

; gives: `dereferenceable(8)`
define void @too_little_room() {
  %small = alloca i32
  call void @wants_room(ptr %small)
  ret void
}

; gives: does not fit the type of @strict
define i8 @wrong_type() {
  %r = call i8 @strict(i16 1)
  ret i8 %r
}

; gives: a call of what is no function
define void @null_callee() {
  call void null()
  ret void
}

; gives: 300000
define i32 @deep_recursion() {
  %r = call i32 @depth(i32 300000)
  ret i32 %r
}

; gives: out of stack or memory
define i32 @endless_recursion() {
  %r = call i32 @depth(i32 -1)
  ret i32 %r
}

; gives: a loop never ends
define void @spin() {
  br label %loop
loop:
  br label %loop
}

; gives: must make progress never ends
define void @spin_without_progress() mustprogress {
  br label %loop
loop:
  br label %loop
}

; gives: a loop never ends
define void @progress_does_not_bind_a_callee() mustprogress {
  call void @spin()
  ret void
}

; gives: must make progress never ends
define void @spin_in_a_willreturn_call() {
  call void @spin() willreturn
  ret void
}

declare void @_exit(i32)
declare void @may_throw() noreturn

; gives: the program ends inside a `willreturn` call
define void @exit_in_willreturn() willreturn {
  call void @_exit(i32 0)
  unreachable
}

; gives: the program aborted
define void @throw_in_willreturn() willreturn {
  call void @may_throw()
  unreachable
}

define i8 @second(i8 returned %first, i8 %second) {
  ret i8 %second
}

; gives: not the `returned` argument
define i8 @returned_is_broken() {
  %same = call i8 @second(i8 1, i8 1)
  %other = call i8 @second(i8 %same, i8 2)
  ret i8 %other
}
