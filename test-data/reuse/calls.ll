@limit = constant i32 7
@setting = internal global i32 2

define i32 @leaf(i32 %x) {
  %y = mul i32 %x, 37
  ret i32 %y
}

define i32 @middle(i32 %x) {
  %y = call i32 @leaf(i32 %x)
  %z = add i32 %y, 11
  ret i32 %z
}

define i32 @top(i32 %x, i32 %mask) {
  %y = call i32 @middle(i32 %x)
  %z = and i32 %y, %mask
  ret i32 %z
}

define i32 @mix(i32 %x) {
  %y = xor i32 %x, 85
  ret i32 %y
}

define void @two_nests(ptr %first, ptr %second, i32 %n) {
entry:
  br label %mixing

mixing:
  %i = phi i32 [ 0, %entry ], [ %i.next, %mixing ]
  %mixed = call i32 @mix(i32 %i)
  %here = getelementptr i32, ptr %first, i32 %i
  store i32 %mixed, ptr %here
  %i.next = add nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %mixing, label %squaring

squaring:
  %j = phi i32 [ 0, %mixing ], [ %j.next, %squaring ]
  %square = mul i32 %j, %j
  %there = getelementptr i32, ptr %second, i32 %j
  store i32 %square, ptr %there
  %j.next = add nsw i32 %j, 1
  %again = icmp slt i32 %j.next, %n
  br i1 %again, label %squaring, label %done

done:
  ret void
}

define internal i32 @scale(i32 %x, i32 %factor) noinline {
  %y = mul i32 %x, %factor
  ret i32 %y
}

define i32 @triple(i32 %x) {
  %y = call i32 @scale(i32 %x, i32 3)
  ret i32 %y
}

define i32 @reads_limit(i32 %x) {
  %limit = load i32, ptr @limit
  %y = sub i32 %limit, %x
  ret i32 %y
}

define i32 @reads_setting(i32 %x) {
  %setting = load i32, ptr @setting
  %y = shl i32 %x, %setting
  ret i32 %y
}

define void @writes(i32 %x, ptr %p) {
  store i32 %x, ptr %p
  ret void
}

define internal i32 @unused(i32 %x) {
  %y = udiv i32 %x, 99
  ret i32 %y
}

define i1 @is_even(i32 %n) {
entry:
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %yes, label %ask
yes:
  ret i1 true
ask:
  %less = sub i32 %n, 1
  %answer = call i1 @is_odd(i32 %less)
  ret i1 %answer
}

define i1 @is_odd(i32 %n) {
entry:
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %no, label %ask
no:
  ret i1 false
ask:
  %less = sub i32 %n, 1
  %answer = call i1 @is_even(i32 %less)
  ret i1 %answer
}
