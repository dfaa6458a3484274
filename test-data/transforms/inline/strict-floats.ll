; passes: always-inline
; changes: no
; remark: only one of it and the caller is `strictfp`
; not-run: @strict the interpreter has no constrained intrinsics
; not-run: @plain_caller the interpreter has no constrained intrinsics
; A plain `fadd` assumes the default rounding, which a `strictfp` caller may have changed.
define double @strict(double %x) alwaysinline strictfp {
  %sum = call double @llvm.experimental.constrained.fadd.f64(double %x, double 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %sum
}

define double @plain(double %x) alwaysinline {
  %sum = fadd double %x, 1.0
  ret double %sum
}

define double @plain_caller(double %x) {
  %sum = call double @strict(double %x)
  ret double %sum
}

define double @strict_caller(double %x) strictfp {
  %sum = call double @plain(double %x) strictfp
  ret double %sum
}

declare double @llvm.experimental.constrained.fadd.f64(double, double, metadata, metadata)
