; passes: loop-nest,sccp,simplifycfg
; options: strip_length=32
; remark: with 1 scalar expanded into arrays
; count: 0 alloca i8, i64 128
; There is one strip, so its block joins the entry. An array of a fixed size would there be a part of
; the frame, which `llvm.stackrestore` does not give back before the call.

target triple = "x86_64-unknown-linux-gnu"

declare void @next()

define void @f(ptr %a) {
entry:
  br label %outer
outer:
  %j = phi i64 [ 0, %entry ], [ %j.next, %latch ]
  br label %inner
inner:
  %i = phi i64 [ 0, %outer ], [ %i.next, %inner ]
  %sum = phi i32 [ 0, %outer ], [ %sum.next, %inner ]
  %at = getelementptr [20 x i32], ptr %a, i64 %i, i64 %j
  %x = load i32, ptr %at
  %sum.next = add i32 %sum, %x
  store i32 %sum.next, ptr %at
  %i.next = add nsw i64 %i, 1
  %i.more = icmp ult i64 %i.next, 9
  br i1 %i.more, label %inner, label %latch
latch:
  %j.next = add nsw i64 %j, 1
  %j.more = icmp ult i64 %j.next, 20
  br i1 %j.more, label %outer, label %done
done:
  call void @next()
  ret void
}
