; passes: gvn
; count: 1 load
; count: 1 phi
; One way has stored the value, and the load moves to the other.
define i32 @f(ptr %p, i1 %c, i32 %x) {
entry:
  br i1 %c, label %set, label %skip
set:
  store i32 %x, ptr %p
  br label %join
skip:
  br label %join
join:
  %y = load i32, ptr %p
  ret i32 %y
}
