; passes: assert-dependences
; remark: its dependences are checked
; count: 2 alloca i8, i64 3072
; The load meets the store at distance (1, -1), as is claimed, so no run aborts.

@a = global [6 x [6 x i8]] zeroinitializer

define void @f() {
entry:
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %i.next = add nsw i64 %i, 1
  br label %inner
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %k.next = add nsw i64 %k, 1
  %from = getelementptr inbounds [6 x i8], ptr @a, i64 %i, i64 %k.next
  %to = getelementptr inbounds [6 x i8], ptr @a, i64 %i.next, i64 %k
  %x = load i8, ptr %from
  store i8 %x, ptr %to
  %k.more = icmp ult i64 %k.next, 5
  br i1 %k.more, label %inner, label %latch
latch:
  %i.more = icmp ult i64 %i.next, 5
  br i1 %i.more, label %outer, label %done
done:
  ret void
}
