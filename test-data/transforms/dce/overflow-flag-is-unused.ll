; passes: dce
; count: 0 @llvm.sadd.with.overflow.i8 in @wraps
; count: 1 @llvm.sadd.with.overflow.i8 in @checks
; Rust's `sum` adds with a flag that a release build never reads.

define i8 @wraps(i8 %x, i8 %y) {
  %both = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %sum = extractvalue { i8, i1 } %both, 0
  %overflows = extractvalue { i8, i1 } %both, 1
  ret i8 %sum
}

define i8 @checks(i8 %x, i8 %y) {
  %both = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %x, i8 %y)
  %sum = extractvalue { i8, i1 } %both, 0
  %overflows = extractvalue { i8, i1 } %both, 1
  %result = select i1 %overflows, i8 0, i8 %sum
  ret i8 %result
}

declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
