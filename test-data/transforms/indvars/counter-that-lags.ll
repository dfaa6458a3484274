; passes: indvars
; count: 0 @abort in @compact
; count: 1 @abort in @overtakes
; A counter that steps on some iterations stays behind one that steps on all, by as much.

declare void @abort() noreturn

define void @compact(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %kept = phi i64 [ 0, %entry ], [ %kept.next, %body ]
  %inside = icmp ult i64 %kept, %n
  br i1 %inside, label %body, label %fail
fail:
  call void @abort()
  unreachable
body:
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %a, i64 %kept
  store i32 %x, ptr %to
  %keep = icmp ugt i32 %x, 3
  %stepped = add i64 %kept, 1
  %kept.next = select i1 %keep, i64 %stepped, i64 %kept
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @overtakes(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %kept = phi i64 [ 0, %entry ], [ %kept.next, %body ]
  %inside = icmp ult i64 %kept, %n
  br i1 %inside, label %body, label %fail
fail:
  call void @abort()
  unreachable
body:
  %from = getelementptr inbounds i32, ptr %a, i64 %i
  %x = load i32, ptr %from
  %to = getelementptr inbounds i32, ptr %a, i64 %kept
  store i32 %x, ptr %to
  %keep = icmp ugt i32 %x, 3
  %stepped = add i64 %kept, 2
  %kept.next = select i1 %keep, i64 %stepped, i64 %kept
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
