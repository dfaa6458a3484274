; passes: inline
; count: 1 @leaf in @down
; A large result comes back in the frame of the function that asks for it.
define [256 x i64] @table(i64 %x) noinline {
  %all = insertvalue [256 x i64] zeroinitializer, i64 %x, 3
  ret [256 x i64] %all
}

define i64 @leaf(i64 %x) {
  %all = call [256 x i64] @table(i64 %x)
  %one = extractvalue [256 x i64] %all, 3
  ret i64 %one
}

@sink = global i64 0

define i64 @down(i64 %n) {
  %done = icmp eq i64 %n, 0
  br i1 %done, label %last, label %more
last:
  %value = call i64 @leaf(i64 %n)
  ret i64 %value
more:
  %less = sub i64 %n, 1
  %inner = call i64 @down(i64 %less)
  store volatile i64 %inner, ptr @sink
  ret i64 %inner
}
