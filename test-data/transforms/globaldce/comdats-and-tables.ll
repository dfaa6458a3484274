; passes: globaldce
; count: 0 99
; count: 1 42
; count: 1 43
; A table keeps what it holds, a comdat keeps its members, and a cycle does not keep itself.
$pair = comdat any

@table = global ptr @held

define internal i32 @held() {
  %y = call i32 @used()
  ret i32 %y
}

define linkonce_odr i32 @used() comdat($pair) {
  ret i32 42
}

define linkonce_odr i32 @partner() comdat($pair) {
  ret i32 43
}

define internal i32 @cycle(i1 %again) {
entry:
  br i1 %again, label %deeper, label %done
deeper:
  %y = call i32 @cycle(i1 false)
  ret i32 %y
done:
  ret i32 99
}
