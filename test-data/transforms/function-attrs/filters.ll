; passes: function-attrs
; A null in a filter stands for any type, so @allows_all may unwind. @allows_none may not.
declare i32 @personality(...)
declare void @throws()

define void @allows_all() personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %forbidden
forbidden:
  %exception = landingpad { ptr, i32 } filter [1 x ptr] zeroinitializer
  br label %done
done:
  ret void
}

define void @allows_none() personality ptr @personality {
entry:
  invoke void @throws() to label %done unwind label %forbidden
forbidden:
  %exception = landingpad { ptr, i32 } filter [0 x ptr] zeroinitializer
  br label %done
done:
  ret void
}
