; passes: exit-checks
; count: 0 @abort in @length
; count: 0 @abort in @constant
; count: 1 @abort in @strict
; count: 1 @abort in @steps_over
; The index may reach the length, and passes it only if it steps by more than one.

declare void @abort() noreturn

define i8 @length(ptr %text, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %read ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, i8 %i
  %byte = load i8, ptr %at
  %next = add i8 %i, 1
  %found = icmp eq i8 %byte, 200
  br i1 %found, label %done, label %loop
done:
  %fits = icmp uge i8 %n, %i
  br i1 %fits, label %return, label %fail
fail:
  call void @abort()
  unreachable
return:
  ret i8 %i
}

define i8 @constant(ptr %text, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %read ]
  %more = icmp ult i8 %i, 20
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, i8 %i
  %byte = load i8, ptr %at
  %next = add i8 %i, 1
  %found = icmp eq i8 %byte, 200
  br i1 %found, label %done, label %loop
done:
  %fits = icmp ult i8 %i, 21
  br i1 %fits, label %return, label %fail
fail:
  call void @abort()
  unreachable
return:
  ret i8 %i
}

define i8 @strict(ptr %text, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %read ]
  %more = icmp ult i8 %i, %n
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, i8 %i
  %byte = load i8, ptr %at
  %next = add i8 %i, 1
  %found = icmp eq i8 %byte, 200
  br i1 %found, label %done, label %loop
done:
  %fits = icmp ult i8 %i, %n
  br i1 %fits, label %return, label %fail
fail:
  call void @abort()
  unreachable
return:
  ret i8 %i
}

define i8 @steps_over(ptr %text, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %read ]
  %more = icmp ult i8 %i, 21
  br i1 %more, label %read, label %done
read:
  %at = getelementptr i8, ptr %text, i8 %i
  %byte = load i8, ptr %at
  %next = add i8 %i, 2
  %found = icmp eq i8 %byte, 200
  br i1 %found, label %done, label %loop
done:
  %fits = icmp ule i8 %i, 21
  br i1 %fits, label %return, label %fail
fail:
  call void @abort()
  unreachable
return:
  ret i8 %i
}
