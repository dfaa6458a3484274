; passes: loop-nest
; no-remark: expanded into arrays
; not-run: @f it uses `__builtin_longjmp`
; An `alloca` of no fixed size makes %line an offset from %rbp, which the jump loads first.

target triple = "x86_64-unknown-linux-gnu"

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %m) {
entry:
  %line = alloca [64 x i8]
  br label %outer
outer:
  %column = phi i64 [ 0, %entry ], [ %column.next, %latch ]
  br label %inner
inner:
  %row = phi i64 [ 0, %outer ], [ %row.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %from = getelementptr inbounds [1024 x i32], ptr %a, i64 %row, i64 %column
  %x = load i32, ptr %from
  %sum.next = add i32 %sum, %x
  %to = getelementptr inbounds [1024 x i32], ptr %b, i64 %row, i64 %column
  store i32 %sum.next, ptr %to
  %row.next = add nuw nsw i64 %row, 1
  %row.more = icmp ult i64 %row.next, %m
  br i1 %row.more, label %inner, label %latch
latch:
  %column.next = add nuw nsw i64 %column, 1
  %more = icmp ult i64 %column.next, 1024
  br i1 %more, label %outer, label %done
done:
  call void @llvm.eh.sjlj.longjmp(ptr %line)
  unreachable
}
