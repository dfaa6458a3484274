; passes: loop-nest
; remark: peeled the first iteration, and unrolled and jammed 2 iterations
; call: @solve(buffer0, buffer1, 9)
; call: @solve(buffer0, buffer1, 14)
; call: @solve(buffer0+200, buffer0, 14)
; Each `x[i]` needs all before it, but the jammed loop stops short of those that are not yet done.

define i32 @solve(ptr %x, ptr %l, i4 noundef %last) {
entry:
  %n = zext i4 %last to i64
  br label %outer
outer:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %total.next, %latch ]
  %row = getelementptr inbounds [16 x i32], ptr %l, i64 %i
  %any = icmp sgt i64 %i, 0
  br i1 %any, label %inner, label %latch
inner:
  %k = phi i64 [ 0, %outer ], [ %k.next, %inner ]
  %sum = phi i32 [ 1, %outer ], [ %sum.next, %inner ]
  %l.at = getelementptr inbounds i32, ptr %row, i64 %k
  %x.at = getelementptr inbounds i32, ptr %x, i64 %k
  %weight = load i32, ptr %l.at
  %known = load i32, ptr %x.at
  %scaled = mul i32 %sum, %weight
  %sum.next = sub i32 %scaled, %known
  %k.next = add nsw i64 %k, 1
  %k.more = icmp slt i64 %k.next, %i
  br i1 %k.more, label %inner, label %latch
latch:
  %result = phi i32 [ 1, %outer ], [ %sum.next, %inner ]
  %to = getelementptr inbounds i32, ptr %x, i64 %i
  store i32 %result, ptr %to
  %total.next = sub i32 %result, %total
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i, %n
  br i1 %i.more, label %outer, label %done
done:
  ret i32 %total.next
}
