; passes: licm
; remark: @plain: loop %loop: licm: changed: hoisted 1 instruction
; no-remark: @threads: loop %loop: licm: changed: hoisted
; no-remark: @addresses: loop %loop: licm: changed: hoisted
; A load that the program does not make is harmless, unless a sanitizer sees it and reports a race
; or a use after free. Only the load of @plain may leave its loop.

@shared = global i32 5, align 4

define i32 @plain(i1 %wanted, i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %kept, %latch ]
  br i1 %wanted, label %read, label %latch
read:
  %x = load i32, ptr @shared, align 4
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

define i32 @threads(i1 %wanted, i8 %n) sanitize_thread {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %latch ]
  %total = phi i32 [ 0, %entry ], [ %kept, %latch ]
  br i1 %wanted, label %read, label %latch
read:
  %x = load i32, ptr @shared, align 4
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

define i32 @addresses(ptr align 4 dereferenceable(4) %p, i1 %wanted, i8 %n) sanitize_address {
entry:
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
