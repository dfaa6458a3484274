; passes: loop-idiom,loop-deletion
; count: 2 @llvm.memcpy.p0.p0.i64
; count: 2 @llvm.memmove.p0.p0.i64
; count: 0 store
; Between two arrays, or within one that is read before it is overwritten.

define void @apart(ptr noalias %a, ptr %b, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @apart_downwards(ptr noalias %a, ptr %b, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %from = getelementptr inbounds i32, ptr %b, i64 %i
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, -1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @remove_first(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %j = add i64 %i, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @make_room(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %j = add i64 %i, -1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  store i32 %x, ptr %to
  %next = add nsw i64 %i, -1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}
