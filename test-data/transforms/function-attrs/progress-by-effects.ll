; passes: function-attrs
; note: The snapshot must not give @serve `willreturn`.
; A loop that has effects makes progress without ever ending.

declare i32 @next_request() nounwind willreturn memory(inaccessiblemem: readwrite)

define void @serve() mustprogress {
entry:
  br label %loop
loop:
  %request = call i32 @next_request()
  %is_last = icmp eq i32 %request, 0
  br i1 %is_last, label %done, label %loop
done:
  ret void
}
