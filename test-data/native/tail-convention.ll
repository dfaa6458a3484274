; Under `tailcc` a call marked `tail` takes no stack, although the callee has more arguments on it.
; Under `musttail`, two structs that are passed `byval` change places.
@format = constant [13 x i8] c"%ld %ld %ld\0A\00"
@one = constant [3 x i64] [i64 1, i64 2, i64 3]
@other = constant [3 x i64] [i64 10, i64 20, i64 30]
declare i32 @printf(ptr, ...)

define tailcc { i64, i64 } @few(i64 %n, i64 %total) noinline {
  %is_done = icmp eq i64 %n, 0
  br i1 %is_done, label %done, label %more
done:
  %pair = insertvalue { i64, i64 } { i64 7, i64 poison }, i64 %total, 1
  ret { i64, i64 } %pair
more:
  %result = tail call tailcc { i64, i64 } @many(i64 0, i64 0, i64 0, i64 0, i64 0, i64 0, i64 %n, i64 3, i64 %total)
  ret { i64, i64 } %result
}

define tailcc { i64, i64 } @many(i64, i64, i64, i64, i64, i64, i64 %n, i64 %step, i64 %total) noinline {
  %less = sub i64 %n, 1
  %sum = add i64 %total, %step
  %result = tail call tailcc { i64, i64 } @few(i64 %less, i64 %sum)
  ret { i64, i64 } %result
}

define i64 @swap(i64 %n, ptr byval([3 x i64]) %a, ptr byval([3 x i64]) %b) noinline {
  %is_done = icmp eq i64 %n, 0
  br i1 %is_done, label %done, label %more
done:
  %last = getelementptr i64, ptr %a, i64 2
  %x = load i64, ptr %last
  %y = load i64, ptr %b
  %sum = add i64 %x, %y
  ret i64 %sum
more:
  %less = sub i64 %n, 1
  %result = musttail call i64 @swap(i64 %less, ptr byval([3 x i64]) %b, ptr byval([3 x i64]) %a)
  ret i64 %result
}

define i32 @main() {
  %pair = call tailcc { i64, i64 } @few(i64 1000000, i64 0)
  %first = extractvalue { i64, i64 } %pair, 0
  %second = extractvalue { i64, i64 } %pair, 1
  %swapped = call i64 @swap(i64 1000001, ptr byval([3 x i64]) @one, ptr byval([3 x i64]) @other)
  call i32 (ptr, ...) @printf(ptr @format, i64 %first, i64 %second, i64 %swapped)
  ret i32 0
}
