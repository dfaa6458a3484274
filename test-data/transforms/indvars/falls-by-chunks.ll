; passes: indvars,loop-deletion
; count: 0 %more in @signed
; count: 0 %more in @must_end
; count: 2 %more in @may_not_end
; `left -= min(left, k)` has a count, unless `k` may be zero for ever.

define i32 @signed(i8 %total) {
entry:
  %any = icmp sgt i8 %total, 0
  br i1 %any, label %loop, label %done
loop:
  %left = phi i8 [ %total, %entry ], [ %rest, %loop ]
  %rounds = phi i32 [ 0, %entry ], [ %next, %loop ]
  %is_last = icmp slt i8 %left, 10
  %chunk = select i1 %is_last, i8 %left, i8 10
  %rest = sub i8 %left, %chunk
  %next = add i32 %rounds, 1
  %more = icmp sgt i8 %rest, 0
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}

define i32 @must_end(i8 %total, i8 %k) mustprogress {
entry:
  %any = icmp ne i8 %total, 0
  br i1 %any, label %loop, label %done
loop:
  %left = phi i8 [ %total, %entry ], [ %rest, %loop ]
  %rounds = phi i32 [ 0, %entry ], [ %next, %loop ]
  %chunk = call i8 @llvm.umin.i8(i8 %left, i8 %k)
  %rest = sub i8 %left, %chunk
  %next = add i32 %rounds, 1
  %more = icmp ne i8 %rest, 0
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}

define i32 @may_not_end(i8 %total, i8 %k) {
entry:
  %any = icmp ne i8 %total, 0
  br i1 %any, label %loop, label %done
loop:
  %left = phi i8 [ %total, %entry ], [ %rest, %loop ]
  %rounds = phi i32 [ 0, %entry ], [ %next, %loop ]
  %chunk = call i8 @llvm.umin.i8(i8 %left, i8 %k)
  %rest = sub i8 %left, %chunk
  %next = add i32 %rounds, 1
  %more = icmp ne i8 %rest, 0
  br i1 %more, label %loop, label %done
done:
  %result = phi i32 [ 0, %entry ], [ %next, %loop ]
  ret i32 %result
}
