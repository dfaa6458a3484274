; A callee with a clean-up of its own and a plain call is invoked from a caller whose
; landing pad has a phi. Once inlined, the plain call must become an invoke, `resume`
; must lead to the caller's pad, and both phis must learn their new predecessors.
; With one argument, or two, a call unwinds.

target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"

@format.0 = private constant [19 x i8] c"inner clean-up %d\0A\00"
@format.1 = private constant [19 x i8] c"outer clean-up %d\0A\00"
@format.2 = private constant [4 x i8] c"%d\0A\00"
@input.0 = global i32 10

declare i32 @printf(ptr, ...)

declare i32 @__gcc_personality_v0(...)
declare void @pthread_exit(ptr) noreturn

define i32 @risky(i32 %step, i32 %failing) noinline uwtable {
entry:
  %now = icmp eq i32 %step, %failing
  br i1 %now, label %unwind, label %fine
unwind:
  call void @pthread_exit(ptr null)
  unreachable
fine:
  ret i32 %step
}

define internal i32 @guarded(i32 %failing) alwaysinline uwtable personality ptr @__gcc_personality_v0 {
entry:
  %a = call i32 @risky(i32 2, i32 %failing)
  %b = invoke i32 @risky(i32 3, i32 %failing) to label %fine unwind label %pad
fine:
  %sum = add i32 %a, %b
  ret i32 %sum
pad:
  %caught = landingpad { ptr, i32 } cleanup
  %printed.1 = call i32 (ptr, ...) @printf(ptr @format.0, i32 %a)
  resume { ptr, i32 } %caught
}

define i32 @main(i32 %argc, ptr %argv) uwtable personality ptr @__gcc_personality_v0 {
entry:
  %in.1 = load volatile i32, ptr @input.0
  %first = invoke i32 @risky(i32 %in.1, i32 %argc) to label %second unwind label %pad
second:
  %skip = icmp eq i32 %first, 0
  br i1 %skip, label %exit, label %call
call:
  %sum = invoke i32 @guarded(i32 %argc) to label %exit unwind label %pad
pad:
  %stage = phi i32 [ 0, %entry ], [ %first, %call ]
  %caught = landingpad { ptr, i32 } cleanup
  %printed.1 = call i32 (ptr, ...) @printf(ptr @format.1, i32 %stage)
  resume { ptr, i32 } %caught
exit:
  %result = phi i32 [ -1, %second ], [ %sum, %call ]
  %printed.2 = call i32 (ptr, ...) @printf(ptr @format.2, i32 %result)
  ret i32 0
}
