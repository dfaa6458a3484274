; passes: indvars
; remark: merged
; count: 1 phi
; count: 0 nuw
; The kept counter gives up the flag that its twin lacks.
define void @f(ptr %p, i8 %from, i8 %n) {
entry:
  br label %loop
loop:
  %a = phi i8 [ %from, %entry ], [ %a.next, %loop ]
  %b = phi i8 [ %from, %entry ], [ %b.next, %loop ]
  store i8 %a, ptr %p
  store i8 %b, ptr %p
  %a.next = add nuw i8 %a, 1
  %b.next = add i8 %b, 1
  %more = icmp ne i8 %b, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
