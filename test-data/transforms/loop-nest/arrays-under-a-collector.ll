; passes: loop-nest
; no-remark: expanded into arrays
; The collector's table holds the size of the frame, so `llc` rejects a dynamic `alloca`.

target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %m) gc "ocaml" {
entry:
  br label %outer
outer:
  %column = phi i64 [ 0, %entry ], [ %column.next, %latch ]
  br label %inner
inner:
  %row = phi i64 [ 0, %outer ], [ %row.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %from = getelementptr inbounds [32 x i32], ptr %a, i64 %row, i64 %column
  %x = load i32, ptr %from
  %sum.next = add i32 %sum, %x
  %to = getelementptr inbounds [32 x i32], ptr %b, i64 %row, i64 %column
  store i32 %sum.next, ptr %to
  %row.next = add nuw nsw i64 %row, 1
  %row.more = icmp ult i64 %row.next, %m
  br i1 %row.more, label %inner, label %latch
latch:
  %column.next = add nuw nsw i64 %column, 1
  %more = icmp ult i64 %column.next, 32
  br i1 %more, label %outer, label %done
done:
  ret void
}
