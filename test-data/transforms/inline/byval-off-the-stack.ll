; passes: inline
; count: 0 alloca
; The copy would have to lie in address space 0, where this target has no stack.
target datalayout = "A5"

define internal i32 @takes(ptr byval(i32) %p) alwaysinline {
  %x = load i32, ptr %p
  store i32 0, ptr %p
  ret i32 %x
}

define i32 @f(ptr %p) {
  %x = call i32 @takes(ptr byval(i32) %p)
  ret i32 %x
}
