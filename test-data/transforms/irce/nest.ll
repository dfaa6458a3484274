; passes: irce
; remark: made a version of the nest without 1 range check
; count: 1 icmp ult i64 %index.checked, %length
; call: @f(buffer0, 100, 10, 10)
; call: @f(buffer0, 99, 10, 10)
; call: @f(buffer0, 100, 3, 9223372036854775808)
; One element too few, or a product that wraps back into range, goes to the copy with the check.

declare void @fail(i64) noreturn

define void @f(ptr %a, i64 noundef %length, i64 noundef %n, i64 noundef %stride) {
entry:
  %any = icmp ne i64 %n, 0
  br i1 %any, label %outer, label %done
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %row = mul i64 %i, %stride
  br label %inner
inner:
  %j = phi i64 [ %i, %outer ], [ %j.next, %body ]
  %index = add i64 %row, %j
  %fits = icmp ult i64 %index, %length
  br i1 %fits, label %body, label %panic
body:
  %at = getelementptr inbounds i8, ptr %a, i64 %index
  store i8 1, ptr %at
  %j.next = add nuw i64 %j, 1
  %j.more = icmp ult i64 %j.next, %n
  br i1 %j.more, label %inner, label %latch
latch:
  %i.next = add nuw i64 %i, 1
  %i.more = icmp ult i64 %i.next, %n
  br i1 %i.more, label %outer, label %done
panic:
  call void @fail(i64 %index)
  unreachable
done:
  ret void
}
