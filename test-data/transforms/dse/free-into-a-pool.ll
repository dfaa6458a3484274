; passes: function-attrs,dse
; count: 1 store in @f
; count: 1 call in @f
; The pool is read by the call, and is not what that frees.
declare void @give_back(ptr allocptr, ptr captures(none)) allockind("free") "alloc-family"="pool"

define void @f(ptr %p) {
  %pool = alloca i32
  store i32 1, ptr %pool
  call void @give_back(ptr %p, ptr %pool)
  ret void
}
