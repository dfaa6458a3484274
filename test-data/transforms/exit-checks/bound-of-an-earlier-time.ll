; passes: exit-checks
; changes: no
; The cycle has two entries. `%last` was held to the bound of the time before, and not to this one.
declare void @abort() noreturn
declare i8 @next()
declare i1 @is_end(i8)

define void @f(i1 %is_direct) {
entry:
  br i1 %is_direct, label %top, label %side
side:
  %old = phi i8 [ 0, %entry ], [ %i, %after ]
  br label %top
top:
  %last = phi i8 [ 0, %entry ], [ %old, %side ]
  %n = call noundef i8 @next()
  %fits = icmp ule i8 %last, %n
  br i1 %fits, label %loop, label %fail
loop:
  %i = phi i8 [ 0, %top ], [ %further, %read ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %read, label %after
read:
  %further = add i8 %i, 1
  %found = call i1 @is_end(i8 %i)
  br i1 %found, label %after, label %loop
after:
  %again = call i1 @is_end(i8 %i)
  br i1 %again, label %side, label %done
done:
  ret void
fail:
  call void @abort()
  unreachable
}
