; passes: inline
; count: 0 alloca in @twice
; Calls share the room for their copies. Variables do not, once an exception may leave them alive.
declare void @use(ptr)
declare i32 @personality(...)

define void @take(ptr byval([2048 x i8]) %copy) {
  call void @use(ptr %copy)
  ret void
}

define void @twice(ptr %p) personality ptr @personality {
entry:
  invoke void @take(ptr byval([2048 x i8]) %p) to label %again unwind label %first_pad
first_pad:
  %first = landingpad { ptr, i32 } catch ptr null
  br label %again
again:
  invoke void @take(ptr byval([2048 x i8]) %p) to label %done unwind label %second_pad
second_pad:
  %second = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}
