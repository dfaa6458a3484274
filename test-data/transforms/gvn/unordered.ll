; passes: gvn
; count: 1 load in @twice
; count: 2 load in @after_plain
; count: 1 load in @plain_after
; count: 2 load in @across_acquire
; In a race a plain load gives undef, so it cannot stand in for an `unordered` one.
define i32 @twice(ptr %p) {
  %a = load atomic i32, ptr %p unordered, align 4
  %b = load atomic i32, ptr %p unordered, align 4
  %y = mul i32 %a, %b
  ret i32 %y
}

define i32 @after_plain(ptr %p) {
  %a = load i32, ptr %p, align 4
  %b = load atomic i32, ptr %p unordered, align 4
  %y = mul i32 %a, %b
  ret i32 %y
}

define i32 @plain_after(ptr %p) {
  %a = load atomic i32, ptr %p unordered, align 4
  %b = load i32, ptr %p, align 4
  %y = mul i32 %a, %b
  ret i32 %y
}

define i32 @across_acquire(ptr %p) {
  %a = load atomic i32, ptr %p unordered, align 4
  fence acquire
  %b = load atomic i32, ptr %p unordered, align 4
  %y = mul i32 %a, %b
  ret i32 %y
}
