; passes: simplifycfg
; count: 0 phi i1
; count: 0 switch
; count: 1 br i1 in @option
declare void @note(i32)

define void @short_circuit(ptr %p, i1 %first) {
entry:
  br i1 %first, label %second, label %join
second:
  %value = load i32, ptr %p
  %set = icmp ne i32 %value, 0
  br label %join
join:
  %both = phi i1 [ false, %entry ], [ %set, %second ]
  br i1 %both, label %then, label %end
then:
  call void @note(i32 1)
  br label %end
end:
  ret void
}

define i32 @leaving_a_scope(i1 %early, i32 %x) {
entry:
  br i1 %early, label %one, label %other
one:
  call void @note(i32 1)
  br label %cleanup
other:
  call void @note(i32 2)
  br label %cleanup
cleanup:
  %way = phi i32 [ 1, %one ], [ 0, %other ]
  %kept = phi i32 [ %x, %one ], [ 7, %other ]
  %doubled = shl i32 %kept, 1
  switch i32 %way, label %never [ i32 0, label %more
                                  i32 1, label %end ]
never:
  unreachable
more:
  call void @note(i32 %doubled)
  br label %end
end:
  ret i32 %doubled
}

define void @option(i8 %n) {
entry:
  br label %next
next:
  %i = phi i8 [ 0, %entry ], [ %stepped, %body ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %some, label %join
some:
  %step = add nuw i8 %i, 1
  br label %join
join:
  %stepped = phi i8 [ %step, %some ], [ %i, %next ]
  %tag = phi i64 [ 1, %some ], [ 0, %next ]
  %item = phi i8 [ %i, %some ], [ undef, %next ]
  %found = trunc nuw i64 %tag to i1
  br i1 %found, label %body, label %exit
body:
  %wide = zext i8 %item to i32
  call void @note(i32 %wide)
  br label %next
exit:
  ret void
}
