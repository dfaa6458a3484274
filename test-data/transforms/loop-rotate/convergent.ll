; passes: loop-rotate
; remark: cannot be copied
; changes: no
declare i32 @vote() convergent
declare void @work()

define void @f() convergent {
entry:
  br label %test
test:
  %votes = call i32 @vote()
  %more = icmp ugt i32 %votes, 3
  br i1 %more, label %body, label %exit
body:
  call void @work()
  br label %test
exit:
  ret void
}
