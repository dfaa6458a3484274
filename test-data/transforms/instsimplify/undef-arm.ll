; passes: instsimplify
; count: 1 select
; Poison is worse than undef, so only a well-defined arm may stand for both.
define i8 @maybe_poison(i1 %c, i8 %x) {
  %result = select i1 %c, i8 %x, i8 undef
  ret i8 %result
}

define i8 @well_defined(i1 %c, i8 noundef %x) {
  %result = select i1 %c, i8 %x, i8 undef
  ret i8 %result
}
