; passes: loop-load-elim
; changes: no
; remark: another write may change what %last loads
; remark: may not get as far as %last

declare void @may_exit() memory(none)

define void @two_behind(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, -2
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %last = load i32, ptr %from
  %x = mul i32 %last, 3
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @may_alias(ptr %a, ptr %b, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, -1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %last = load i32, ptr %from
  %x = mul i32 %last, 3
  store i32 %x, ptr %to
  store i32 5, ptr %b
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @overwritten_after(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, -1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %last = load i32, ptr %from
  %x = mul i32 %last, 3
  store i32 %x, ptr %to
  %part = getelementptr inbounds i8, ptr %to, i64 3
  store i8 5, ptr %part
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @overwritten_before(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, -1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %part = getelementptr inbounds i8, ptr %from, i64 3
  store i8 5, ptr %part
  %last = load i32, ptr %from
  %x = mul i32 %last, 3
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @stops(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, -1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  call void @may_exit()
  %last = load i32, ptr %from
  %x = mul i32 %last, 3
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
