; passes: inline
; count: 2 invoke in @f
; count: 0 resume in @f
; The callee's plain call gains the caller's pad, and its own pad gains the caller's clause.
declare void @work(i32)
declare i32 @__gxx_personality_v0(...)

define void @guarded(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  call void @work(i32 0)
  invoke void @work(i32 %x) to label %done unwind label %clean
clean:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
done:
  ret void
}

define i32 @f(i32 %x) personality ptr @__gxx_personality_v0 {
entry:
  invoke void @guarded(i32 %x) to label %done unwind label %caught
caught:
  %code = phi i32 [ 7, %entry ]
  %thrown = landingpad { ptr, i32 } catch ptr null
  ret i32 %code
done:
  ret i32 0
}
