; passes: gvn
; count: 1 load i32 in @through_memory
; count: 1 load i32 in @through_select
; count: 1 load i32 in @through_loop
; In each, another pointer reaches the variable.
define i32 @through_memory(ptr %holder) {
  %v = alloca i32
  store ptr %v, ptr %holder
  store i32 5, ptr %v
  %other = load volatile ptr, ptr %holder
  store i32 6, ptr %other
  %result = load i32, ptr %v
  store ptr null, ptr %holder
  ret i32 %result
}

define i32 @through_select(ptr %p, i1 %c) {
  %v = alloca i32
  store i32 5, ptr %v
  %other = select i1 %c, ptr %v, ptr %p
  store i32 6, ptr %other
  %result = load i32, ptr %v
  ret i32 %result
}

define i32 @through_loop(ptr %p) {
entry:
  %v = alloca i32
  br label %loop
loop:
  %other = phi ptr [ %p, %entry ], [ %v, %loop ]
  %again = phi i1 [ true, %entry ], [ false, %loop ]
  store i32 5, ptr %v
  store i32 6, ptr %other
  %result = load i32, ptr %v
  br i1 %again, label %loop, label %exit
exit:
  ret i32 %result
}
