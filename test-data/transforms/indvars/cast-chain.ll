; passes: indvars
; count: 0 trunc
define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %short = trunc i64 %i to i16
  %long = sext i16 %short to i64
  %slot = getelementptr inbounds i32, ptr %p, i64 %long
  store i32 1, ptr %slot
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %done
done:
  ret void
}
