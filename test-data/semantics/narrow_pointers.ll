; A pointer of four bytes still says, after a trip through memory, which argument it is based on.

target datalayout = "e-p:32:32"

@byte = global i8 0

define i8 @store_and_load_through_memory(ptr noalias %own, ptr %read) {
  %slots = alloca [2 x ptr]
  %second = getelementptr ptr, ptr %slots, i32 1
  store ptr %own, ptr %slots
  store ptr %read, ptr %second
  %to = load ptr, ptr %slots
  store i8 1, ptr %to
  %again = load i8, ptr %own
  %from = load ptr, ptr %second
  %x = load i8, ptr %from
  ret i8 %again
}

; gives: both through a `noalias` parameter and otherwise
define i8 @same_object() {
  %x = call i8 @store_and_load_through_memory(ptr @byte, ptr @byte)
  ret i8 %x
}

; gives: 1
define i8 @other_object() {
  %other = alloca i8
  %x = call i8 @store_and_load_through_memory(ptr @byte, ptr %other)
  ret i8 %x
}

; Each level is one more promise to keep track of.
define i8 @descend(ptr noalias %unused, i8 %levels) {
  %done = icmp eq i8 %levels, 0
  br i1 %done, label %bottom, label %deeper
deeper:
  %fewer = sub i8 %levels, 1
  %y = call i8 @descend(ptr %unused, i8 %fewer)
  ret i8 %y
bottom:
  %x = call i8 @same_object()
  ret i8 %x
}

; gives: both through a `noalias` parameter and otherwise
define i8 @same_object_under_many_promises() {
  %other = alloca i8
  %x = call i8 @descend(ptr %other, i8 20)
  ret i8 %x
}
