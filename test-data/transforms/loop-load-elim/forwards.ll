; passes: loop-load-elim
; count: 4 phi i32
; count: 4 %last.first = load
; The step may be negative or unknown, and other stores may be near.

define void @upwards(ptr %a, i8 %count) {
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
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @downwards(ptr %a, i8 %count) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %loop ]
  %j = add i64 %i, 1
  %from = getelementptr inbounds i32, ptr %a, i64 %j
  %to = getelementptr inbounds i32, ptr %a, i64 %i
  %last = load i32, ptr %from
  %x = mul i32 %last, 3
  store i32 %x, ptr %to
  %next = add nsw i64 %i, -1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @column(ptr %a, i8 %count, i2 noundef %row) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  %width = zext i2 %row to i64
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %k = mul i64 %i, %width
  %from = getelementptr inbounds i8, ptr %a, i64 %k
  %to = getelementptr inbounds i8, ptr %from, i64 %width
  %last = load i32, ptr %from, align 1
  %x = mul i32 %last, 3
  store i32 %x, ptr %to, align 1
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @store_ahead(ptr %a, i8 %count) {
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
  %ahead = getelementptr inbounds i32, ptr %to, i64 1
  store i32 5, ptr %ahead
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
