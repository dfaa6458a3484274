; passes: inline
; count: 1 @changes_last in @jumps
; LLVM makes a jump of a call that changes an argument on the stack only if it is `musttail`.
declare i64 @next(i64, i64, i64, i64, i64, i64, i64)

define i64 @changes_last(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %last) {
  %less = sub i64 %last, 1
  %result = musttail call i64 @next(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %less)
  ret i64 %result
}

define i64 @jumps(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %last) {
  %result = tail call i64 @changes_last(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %last)
  ret i64 %result
}
