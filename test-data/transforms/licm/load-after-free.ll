; passes: licm
; call: @main()
; no-remark: @freed: loop %loop: licm: changed: hoisted
; remark: @not_freed: loop %loop: licm: changed: hoisted 1 instruction
; `dereferenceable` speaks of the start of the function. After a call that may free the object, a load
; that the loop never makes must not be made before it. The interpreter would stop on it in @main.

declare ptr @malloc(i64)
declare void @free(ptr)

define void @release(ptr %p, i1 %is_in_use) {
entry:
  br i1 %is_in_use, label %done, label %unused
unused:
  call void @free(ptr %p)
  br label %done
done:
  ret void
}

define void @keep(ptr %p) nofree nosync {
  ret void
}

define i32 @freed(ptr align 4 dereferenceable(4) %p, i1 %wanted, i8 %n) {
entry:
  call void @release(ptr %p, i1 %wanted)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %kept, %latch ]
  br i1 %wanted, label %read, label %latch
read:
  %x = load i32, ptr %p, align 4
  %more = add i32 %total, %x
  br label %latch
latch:
  %kept = phi i32 [ %total, %loop ], [ %more, %read ]
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %kept
}

define i32 @not_freed(ptr align 4 dereferenceable(4) %p, i1 %wanted, i8 %n) {
entry:
  call void @keep(ptr %p)
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %kept, %latch ]
  br i1 %wanted, label %read, label %latch
read:
  %x = load i32, ptr %p, align 4
  %more = add i32 %total, %x
  br label %latch
latch:
  %kept = phi i32 [ %total, %loop ], [ %more, %read ]
  %next = add i8 %i, 1
  %again = icmp ult i8 %next, %n
  br i1 %again, label %loop, label %done
done:
  ret i32 %kept
}

define i32 @main() {
  %p = call ptr @malloc(i64 4)
  %sum = call i32 @freed(ptr %p, i1 false, i8 3)
  ret i32 %sum
}
