; Exceptions, calls that must not return, and aliases.

@apple = constant i8 0
@pear = constant i8 0
@fruit = constant [2 x ptr] zeroinitializer
@plum = constant [3 x ptr] [ptr null, ptr null, ptr @fruit]
@hybrid = constant [7 x ptr] zeroinitializer
@log = global i32 0

declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare void @__cxa_rethrow()
declare ptr @__cxa_begin_catch(ptr)
declare void @__cxa_end_catch()
declare void @_Unwind_Resume(ptr)
declare void @pthread_exit(ptr)
declare void @fatal() noreturn

; Appends a digit to @log.
define void @note(i32 %digit) {
  %old = load i32, ptr @log
  %shifted = mul i32 %old, 10
  %new = add i32 %shifted, %digit
  store i32 %new, ptr @log
  ret void
}

define void @destroy(ptr %thrown) {
  call void @note(i32 9)
  ret void
}

define void @throw(ptr %type) {
  %thrown = call ptr @__cxa_allocate_exception(i64 4)
  store i32 42, ptr %thrown
  call void @__cxa_throw(ptr %thrown, ptr %type, ptr @destroy)
  unreachable
}

; gives: 42
define i32 @a_handler_sees_the_thrown_object() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %exception)
  %x = load i32, ptr %thrown
  call void @__cxa_end_catch()
  ret i32 %x
}

; gives: an access to an object that has ended
define i32 @but_not_after_its_end() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  %x = load i32, ptr %thrown
  ret i32 %x
}

; gives: true
define i1 @the_selector_names_the_clause_that_matches() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @pear catch ptr @apple catch ptr null
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @apple)
  %same = icmp eq i32 %selector, %id
  ret i1 %same
}

; gives: false
define i1 @and_no_other_type() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @apple
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @pear)
  %same = icmp eq i32 %selector, %id
  ret i1 %same
}

; gives: false
define i1 @the_first_clause_wins() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null catch ptr @apple
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @apple)
  %same = icmp eq i32 %selector, %id
  ret i1 %same
}

; gives: true
define i1 @a_base_class_matches() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @plum) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @fruit
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @fruit)
  %same = icmp eq i32 %selector, %id
  ret i1 %same
}

; gives: cannot run a conversion of an exception of type @hybrid
define i1 @several_bases_are_refused() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @hybrid) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @fruit
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @fruit)
  %same = icmp eq i32 %selector, %id
  ret i1 %same
}

; gives: 0
define i32 @a_clean_up_has_no_type() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @pear
  %selector = extractvalue { ptr, i32 } %caught, 1
  ret i32 %selector
}

; gives: -1
define i32 @a_filter_takes_what_it_does_not_list() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } filter [1 x ptr] [ptr @pear]
  %selector = extractvalue { ptr, i32 } %caught, 1
  ret i32 %selector
}

; gives: an exception of type @apple is not caught
define void @other_pads_are_passed_over() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @pear filter [1 x ptr] [ptr @apple]
  ret void
}

define void @inner_clean_up() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup
  call void @note(i32 1)
  resume { ptr, i32 } %caught
}

define void @outer_clean_up() personality ptr @__gxx_personality_v0 {
  invoke void @inner_clean_up() to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup
  call void @note(i32 2)
  %exception = extractvalue { ptr, i32 } %caught, 0
  call void @_Unwind_Resume(ptr %exception)
  unreachable
}

; gives: 1239
define i32 @clean_ups_run_from_the_inside_out() personality ptr @__gxx_personality_v0 {
  invoke void @outer_clean_up() to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %exception)
  call void @note(i32 3)
  call void @__cxa_end_catch()
  %log = load i32, ptr @log
  ret i32 %log
}

define void @catch_and_rethrow() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %exception)
  call void @note(i32 1)
  invoke void @__cxa_rethrow() to label %never unwind label %leave
leave:
  %again = landingpad { ptr, i32 } cleanup
  call void @__cxa_end_catch()
  resume { ptr, i32 } %again
}

; gives: 129
define i32 @a_rethrown_exception_is_destroyed_once() personality ptr @__gxx_personality_v0 {
  invoke void @catch_and_rethrow() to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @apple
  %exception = extractvalue { ptr, i32 } %caught, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %exception)
  call void @note(i32 2)
  call void @__cxa_end_catch()
  %log = load i32, ptr @log
  ret i32 %log
}

; gives: a use of what is no live exception
define void @resume_after_the_handler() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %exception = extractvalue { ptr, i32 } %caught, 0
  %thrown = call ptr @__cxa_begin_catch(ptr %exception)
  call void @__cxa_end_catch()
  resume { ptr, i32 } %caught
}

; gives: 2
define i32 @a_pad_has_phis() personality ptr @__gxx_personality_v0 {
entry:
  invoke void @note(i32 0) to label %second unwind label %pad
second:
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %stage = phi i32 [ 1, %entry ], [ 2, %second ]
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 %stage
}

define void @leak_and_throw(ptr noalias %slot) {
  %local = alloca i8
  store ptr %local, ptr %slot
  call void @throw(ptr @apple)
  unreachable
}

; gives: an access to an object that has ended
define void @unwinding_ends_allocas_and_promises() personality ptr @__gxx_personality_v0 {
  %slot = alloca ptr
  invoke void @leak_and_throw(ptr %slot) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %local = load ptr, ptr %slot
  store i8 0, ptr %local
  ret void
}

; gives: an exception leaves a `nounwind` call
define void @nounwind_call() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) nounwind to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret void
}

; gives: an exception leaves a `nounwind` function
define void @nounwind_function() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
}

; gives: void
define void @nounwind_function_may_catch() nounwind personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret void
}

; gives: the program exited with status 0
define void @the_end_of_the_thread_has_no_type() personality ptr @__gxx_personality_v0 {
  invoke void @pthread_exit(ptr null) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @apple
  ret void
}

; gives: 0
define i32 @but_runs_clean_ups() personality ptr @__gxx_personality_v0 {
  invoke void @pthread_exit(ptr null) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup
  %selector = extractvalue { ptr, i32 } %caught, 1
  ret i32 %selector
}

; gives: the program aborted
define void @an_unknown_function_does_not_throw() personality ptr @__gxx_personality_v0 {
  invoke void @fatal() to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret void
}

; gives: a `noreturn` function returns
define void @noreturn_function() noreturn {
  ret void
}

; gives: a `noreturn` call returns
define void @noreturn_call() {
  call void @note(i32 1) noreturn
  ret void
}

@second_name = alias void (i32), ptr @first_name
@first_name = alias void (i32), ptr @note
@journal = alias i32, ptr @log
@same_apple = alias i8, ptr @apple

; gives: 4
define i32 @aliases_are_followed() {
  call void @second_name(i32 4)
  %x = load i32, ptr @journal
  ret i32 %x
}

; gives: true
define i1 @an_alias_is_the_same_type() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @same_apple) to label %never unwind label %pad
never:
  unreachable
pad:
  %caught = landingpad { ptr, i32 } catch ptr @apple
  %selector = extractvalue { ptr, i32 } %caught, 1
  %id = call i32 @llvm.eh.typeid.for.p0(ptr @same_apple)
  %same = icmp eq i32 %selector, %id
  ret i1 %same
}

declare void @chrec.rethrow(ptr)
declare void @chrec.discard(ptr)

; gives: 19
define i32 @discarding_destroys_what_was_thrown_again() personality ptr @__gxx_personality_v0 {
  invoke void @throw(ptr @apple) to label %never unwind label %inner
never:
  unreachable
inner:
  %first = landingpad { ptr, i32 } catch ptr null
  %caught = extractvalue { ptr, i32 } %first, 0
  call void @note(i32 1)
  invoke void @chrec.rethrow(ptr %caught) to label %never unwind label %outer
outer:
  %second = landingpad { ptr, i32 } catch ptr null
  %again = extractvalue { ptr, i32 } %second, 0
  call void @chrec.discard(ptr %again)
  %log = load i32, ptr @log
  ret i32 %log
}
