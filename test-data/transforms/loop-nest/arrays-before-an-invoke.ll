; passes: loop-nest
; no-remark: expanded into arrays
; not-run: @f it calls an unknown function
; An aligned frame with an `alloca` of no fixed size takes %rbx, which the callee does not keep.

target triple = "x86_64-unknown-linux-gnu"

declare preserve_nonecc void @step(ptr)
declare i32 @__gxx_personality_v0(...)

define void @f(ptr noalias %a, ptr noalias %b, i64 noundef %m) personality ptr @__gxx_personality_v0 {
entry:
  %line = alloca [64 x i8], align 64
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
  invoke preserve_nonecc void @step(ptr %line) to label %end unwind label %pad
pad:
  %thrown = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %thrown
end:
  ret void
}
