; passes: dce
; count: 1 phi
; count: 1 load
; count: 1 call
declare i32 @pure(i32) memory(none) nounwind willreturn
declare i32 @may_spin(i32) memory(none) nounwind

define void @f(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %unused = phi i32 [ 1, %entry ], [ %tripled, %loop ]
  %tripled = mul i32 %unused, 3
  %plain = load i32, ptr %p
  %seen = load volatile i32, ptr %p
  %a = call i32 @pure(i32 %plain)
  %b = call i32 @may_spin(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
