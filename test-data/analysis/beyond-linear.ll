; Counts for counters that wrap, saturate, double and run on constants.
define void @ends_by_wrapping(i32 %n) {
entry:
  %last = add i32 %n, -1
  br label %loop
loop:
  %i = phi i32 [ %last, %entry ], [ %next, %loop ]
  %next = add i32 %i, -1
  %more = icmp ult i32 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @chunks(i32 %n) {
entry:
  %enter = icmp ne i32 %n, 0
  br i1 %enter, label %before, label %skip
skip:
  ret void
before:
  br label %loop
loop:
  %i = phi i32 [ %n, %before ], [ %next, %loop ]
  %next = call i32 @llvm.usub.sat.i32(i32 %i, i32 16)
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @doubles(i16 %n) {
entry:
  %limit = zext i16 %n to i32
  br label %loop
loop:
  %i = phi i32 [ 1, %entry ], [ %next, %loop ]
  %next = shl i32 %i, 1
  %more = icmp ult i32 %i, %limit
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @modular(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %next = add i8 %i, 3
  %more = icmp ne i8 %i, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

define void @by_running() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 7, %entry ], [ %next, %loop ]
  %square = mul i32 %i, %i
  %next = urem i32 %square, 1000
  %more = icmp ne i32 %next, 601
  br i1 %more, label %loop, label %done
done:
  ret void
}

