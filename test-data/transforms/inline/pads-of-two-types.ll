; passes: inline
; remark: its landing pads have another type
; count: 1 @narrow in @catches
; count: 1 landingpad in @calls_both
; A function without pads takes on the type of the first that it gains.
declare i32 @personality(...)
declare void @work()

define void @narrow() alwaysinline personality ptr @personality {
entry:
  invoke void @work() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i32 } cleanup
  call void @work()
  resume { ptr, i32 } %exception
done:
  ret void
}

define void @wide() alwaysinline personality ptr @personality {
entry:
  invoke void @work() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i64 } cleanup
  call void @work()
  resume { ptr, i64 } %exception
done:
  ret void
}

define ptr @catches() personality ptr @personality {
entry:
  invoke void @narrow() to label %done unwind label %pad
pad:
  %exception = landingpad { ptr, i64 } catch ptr null
  %object = extractvalue { ptr, i64 } %exception, 0
  ret ptr %object
done:
  ret ptr null
}

define void @calls_both() personality ptr @personality {
  call void @narrow()
  call void @wide()
  ret void
}
