; passes: loop-gvn
; count: 1 zext
; The first loop folds %wide away, so the second must not take it for part of its prelude.
define void @f(ptr %p, i8 %a) {
entry:
  br label %first
first:
  %wide = zext i8 %a to i32
  %any = icmp slt i32 0, %wide
  br i1 %any, label %second, label %first
second:
  %i = phi i32 [ 0, %first ], [ %next, %second ]
  %again = zext i8 %a to i32
  store volatile i32 %again, ptr %p
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %second, label %done
done:
  ret void
}
