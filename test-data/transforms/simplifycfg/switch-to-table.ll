; passes: simplifycfg
; count: 0 switch
target datalayout = "e-i64:64-n8:16:32:64"

define i32 @f(i8 %x) {
entry:
  switch i8 %x, label %done [
    i8 0, label %zero
    i8 1, label %one
    i8 2, label %two
    i8 3, label %three
    i8 4, label %four
  ]
zero:
  br label %done
one:
  br label %done
two:
  br label %done
three:
  br label %done
four:
  br label %done
done:
  %y = phi i32 [ 0, %entry ], [ 31, %zero ], [ 28, %one ], [ 1000, %two ], [ 30, %three ], [ -7, %four ]
  ret i32 %y
}
