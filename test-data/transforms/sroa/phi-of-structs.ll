; passes: sroa
; count: 0 insertvalue
; count: 0 extractvalue
define i32 @f(i1 %some, i32 %x) {
entry:
  br i1 %some, label %make, label %join
make:
  %made = insertvalue { i32, i32 } { i32 1, i32 poison }, i32 %x, 1
  br label %join
join:
  %option = phi { i32, i32 } [ %made, %make ], [ zeroinitializer, %entry ]
  %tag = extractvalue { i32, i32 } %option, 0
  %value = extractvalue { i32, i32 } %option, 1
  %result = add i32 %tag, %value
  ret i32 %result
}
