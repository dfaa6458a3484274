; Sections of constructors and destructors run by their priorities, and `.ctors` counts backwards.
@late = global [2 x ptr] [ptr @c, ptr @d], section ".init_array"
@early = global ptr @a, section ".init_array.00099"
@old = global [2 x ptr] [ptr @c, ptr @b], section ".ctors.65335"
@last = global [2 x ptr] [ptr @line, ptr @a], section ".fini_array"
@old_last = global [2 x ptr] [ptr @c, ptr @b], section ".dtors"
@llvm.used = appending global [5 x ptr] [ptr @late, ptr @early, ptr @old, ptr @last, ptr @old_last], section "llvm.metadata"
declare i32 @putchar(i32)
define void @a() { call i32 @putchar(i32 97)  ret void }
define void @b() { call i32 @putchar(i32 98)  ret void }
define void @c() { call i32 @putchar(i32 99)  ret void }
define void @d() { call i32 @putchar(i32 100)  ret void }
define void @line() { call i32 @putchar(i32 10)  ret void }
define i32 @main() { call void @line()  ret i32 0 }
