; passes: inline
; count: 0 @takes in @f
; count: 1 @llvm.stacksave.p5 in @f
; The copy and the saved stack pointer lie where the variables do, and null stays valid.
target datalayout = "A5"

declare void @use(ptr addrspace(5))

define internal void @takes(ptr addrspace(5) byval(i32) %p, i32 %n) alwaysinline null_pointer_is_valid {
  %room = alloca i8, i32 %n, addrspace(5)
  call void @use(ptr addrspace(5) %room)
  call void @use(ptr addrspace(5) %p)
  ret void
}

define void @f() {
  %x = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %x
  call void @takes(ptr addrspace(5) byval(i32) %x, i32 3)
  ret void
}
