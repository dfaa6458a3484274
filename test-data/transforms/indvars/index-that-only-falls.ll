; passes: indvars
; count: 0 @abort in @saturates
; count: 0 @abort in @does_not_wrap
; count: 1 @abort in @wraps

declare void @abort() noreturn

define void @saturates(ptr %a, i8 %count, i64 %start, i64 %length) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  %valid = icmp ult i64 %start, %length
  call void @llvm.assume(i1 %valid)
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %index = phi i64 [ %start, %entry ], [ %lower, %body ]
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %body, label %fail
fail:
  call void @abort()
  unreachable
body:
  %low = and i64 %index, 63
  %from = getelementptr inbounds i8, ptr %a, i64 %low
  %x = load i8, ptr %from
  %back = zext i8 %x to i64
  %lower = call i64 @llvm.usub.sat.i64(i64 %index, i64 %back)
  store i64 %lower, ptr %a
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @does_not_wrap(ptr %a, i8 %count, i64 %start, i64 %length) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  %valid = icmp ult i64 %start, %length
  call void @llvm.assume(i1 %valid)
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %index = phi i64 [ %start, %entry ], [ %lower, %body ]
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %body, label %fail
fail:
  call void @abort()
  unreachable
body:
  %low = and i64 %index, 63
  %from = getelementptr inbounds i8, ptr %a, i64 %low
  %x = load i8, ptr %from
  %back = zext i8 %x to i64
  %lower = sub nuw i64 %index, %back
  store i64 %lower, ptr %a
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @wraps(ptr %a, i8 %count, i64 %start, i64 %length) {
entry:
  %n = zext i8 %count to i64
  %none = icmp eq i64 %n, 0
  %valid = icmp ult i64 %start, %length
  call void @llvm.assume(i1 %valid)
  br i1 %none, label %done, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %index = phi i64 [ %start, %entry ], [ %lower, %body ]
  %inside = icmp ult i64 %index, %length
  br i1 %inside, label %body, label %fail
fail:
  call void @abort()
  unreachable
body:
  %low = and i64 %index, 63
  %from = getelementptr inbounds i8, ptr %a, i64 %low
  %x = load i8, ptr %from
  %back = zext i8 %x to i64
  %lower = sub i64 %index, %back
  store i64 %lower, ptr %a
  %next = add nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
