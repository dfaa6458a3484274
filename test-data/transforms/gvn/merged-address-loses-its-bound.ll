; passes: gvn
; count: 2 load
; The address that stays loses `nuw`, so it may lie before `%p` after all.
define i32 @f(i1 %back) {
  %slots = alloca [4 x i32]
  store [4 x i32] zeroinitializer, ptr %slots
  %middle = getelementptr i8, ptr %slots, i64 8
  %p = select i1 %back, ptr %middle, ptr null
  %i = select i1 %back, i64 -4, i64 0
  %promised = getelementptr inbounds nuw i8, ptr %p, i64 %i
  %plain = getelementptr i8, ptr %p, i64 %i
  %old = load i32, ptr %plain
  %before = getelementptr i8, ptr %p, i64 -4
  store i32 7, ptr %before
  %new = load i32, ptr %plain
  %sum = add i32 %old, %new
  ret i32 %sum
}
