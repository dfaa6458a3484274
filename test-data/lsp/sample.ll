; Größe: 😀
%Pair = type { i32, i32 }
$scale = comdat any

@"größe" = global %Pair zeroinitializer
@target = global ptr blockaddress(@jumps, %done)

define linkonce_odr i32 @scale(i32 %x) comdat {
  %y = mul i32 %x, 3
  ret i32 %y
}

define i32 @sum(ptr %p) {
entry:
  br label %loop

loop:   ; the %i in a comment stays
  /* 😀 */ %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %scaled = call i32 @scale(i32   %i)
  %more = add i32 %total, %scaled
  %next = add nuw i32 %"i", 1
  %again = icmp ult i32 %next, 100
  br i1 %again, label %loop, label %done

done:
  %Pair = getelementptr %Pair, ptr @"gr\C3\B6\C3\9Fe", i32 0, i32 1
  store i32 %more, ptr %Pair
  ret i32 %more
}

define void @jumps(ptr %p) {
entry:
  br label %search

search:
  %found = load volatile i1, ptr %p
  br i1 %found, label %done, label %search

done:
  ret void
}

define i32 @numbered(i32 %0) {
  br label %2

2:
  %3 = phi i32 [ %0, %1 ]
  ret i32 %3
}
