; passes: slp-vectorizer
; count: 1 store
; Each load comes after the stores to other elements only.

define void @f(ptr %a, i32 %i, i32 %k) {
  %i0 = add nsw i32 %i, 0
  %from0 = getelementptr i32, ptr %a, i32 %i0
  %x0 = load i32, ptr %from0, align 4
  %y0 = add i32 %x0, %k
  %to0 = getelementptr i32, ptr %a, i32 %i0
  store i32 %y0, ptr %to0, align 4
  %i1 = add nsw i32 %i, 1
  %from1 = getelementptr i32, ptr %a, i32 %i1
  %x1 = load i32, ptr %from1, align 4
  %y1 = add i32 %x1, %k
  %to1 = getelementptr i32, ptr %a, i32 %i1
  store i32 %y1, ptr %to1, align 4
  %i2 = add nsw i32 %i, 2
  %from2 = getelementptr i32, ptr %a, i32 %i2
  %x2 = load i32, ptr %from2, align 4
  %y2 = add i32 %x2, %k
  %to2 = getelementptr i32, ptr %a, i32 %i2
  store i32 %y2, ptr %to2, align 4
  %i3 = add nsw i32 %i, 3
  %from3 = getelementptr i32, ptr %a, i32 %i3
  %x3 = load i32, ptr %from3, align 4
  %y3 = add i32 %x3, %k
  %to3 = getelementptr i32, ptr %a, i32 %i3
  store i32 %y3, ptr %to3, align 4
  ret void
}
