; passes: loop-unroll
; count: 2 alloca
; The copies come to lie in the preheader, and must not be taken for a pass's own room in the frame.

define i1 @f(i8 noundef %n) {
entry:
  %any = icmp ne i8 %n, 0
  br i1 %any, label %before, label %done
before:
  %size = zext i8 %n to i64
  br label %loop
loop:
  %i = phi i8 [ 0, %before ], [ %next, %loop ]
  %last = phi ptr [ null, %before ], [ %room, %loop ]
  %room = alloca i8, i64 %size
  store volatile i8 %i, ptr %room
  %next = add i8 %i, 1
  %more = icmp ne i8 %next, 2
  br i1 %more, label %loop, label %after
after:
  %same = icmp eq ptr %last, %room
  br label %done
done:
  %result = phi i1 [ false, %entry ], [ %same, %after ]
  ret i1 %result
}
