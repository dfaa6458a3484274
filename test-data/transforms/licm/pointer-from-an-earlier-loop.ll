; passes: licm
; no-remark: hoisted
; The second nest cannot see that %end points into %v, and must not take the two to be apart.
define i32 @f() {
entry:
  %v = alloca [4 x i32]
  %last = getelementptr i32, ptr %v, i64 3
  store i32 0, ptr %last
  br label %search
search:
  %end = phi ptr [ %v, %entry ], [ %after, %search ]
  %after = getelementptr i32, ptr %end, i64 1
  %there = icmp eq ptr %end, %last
  br i1 %there, label %count, label %search
count:
  %i = phi i32 [ 0, %search ], [ %next, %count ]
  %seen = load i32, ptr %last
  %next = add i32 %i, 1
  store volatile i32 %next, ptr %end
  %more = icmp ult i32 %next, 5
  br i1 %more, label %count, label %exit
exit:
  ret i32 %seen
}
