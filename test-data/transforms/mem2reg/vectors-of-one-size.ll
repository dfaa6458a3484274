; passes: mem2reg
; count: 0 alloca in @transmute
; count: 0 alloca in @poison_stays_in_its_lane
; count: 1 alloca in @other_size
; Rust's SIMD types are `<2 x i64>`, and go through a variable to become any other vector.

define i16 @transmute(i64 %x, i1 %twice) {
entry:
  %slot = alloca [16 x i8], align 16
  %words = insertelement <2 x i64> <i64 1, i64 2>, i64 %x, i32 1
  store <2 x i64> %words, ptr %slot
  br i1 %twice, label %double, label %done

double:
  %bytes = load <16 x i8>, ptr %slot
  %doubled = add <16 x i8> %bytes, %bytes
  store <16 x i8> %doubled, ptr %slot
  br label %done

done:
  %halves = load <8 x i16>, ptr %slot
  %lane = extractelement <8 x i16> %halves, i32 5
  ret i16 %lane
}

define i8 @poison_stays_in_its_lane(i8 %x) {
  %slot = alloca <2 x i32>
  store <2 x i32> zeroinitializer, ptr %slot
  %one = insertelement <8 x i8> poison, i8 %x, i32 0
  store <8 x i8> %one, ptr %slot
  %bytes = load <8 x i8>, ptr %slot
  %unused = load <2 x i32>, ptr %slot
  %lane = extractelement <8 x i8> %bytes, i32 0
  ret i8 %lane
}

define <4 x i16> @other_size(<16 x i8> %x) {
  %slot = alloca <16 x i8>
  store <16 x i8> %x, ptr %slot
  %low = load <4 x i16>, ptr %slot
  ret <4 x i16> %low
}
