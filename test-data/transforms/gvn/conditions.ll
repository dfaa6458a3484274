; passes: gvn
; count: 2 icmp in @ranges
; count: 2 icmp in @pairs
; The signed order says nothing of the unsigned one.
define i1 @ranges(i8 %x) {
entry:
  %small = icmp slt i8 %x, 10
  br i1 %small, label %inside, label %outside
inside:
  %implied = icmp slt i8 %x, 20
  %open = icmp ult i8 %x, 20
  %both = and i1 %implied, %open
  ret i1 %both
outside:
  %never = icmp ult i8 %x, 5
  ret i1 %never
}

define i1 @pairs(i8 %x, i8 %y) {
entry:
  %less = icmp slt i8 %x, %y
  br i1 %less, label %inside, label %outside
inside:
  %implied = icmp ne i8 %y, %x
  %open = icmp ult i8 %x, %y
  %both = and i1 %implied, %open
  ret i1 %both
outside:
  br i1 %less, label %never, label %always
never:
  ret i1 true
always:
  ret i1 false
}
