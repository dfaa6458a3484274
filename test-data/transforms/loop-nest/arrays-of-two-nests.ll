; passes: loop-nest
; options: strip_length=8
; count: 2 @llvm.stackrestore.p0
; The arrays of two nests are never in use together, so they must not add up in the frame.

target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias %a, ptr noalias %b) {
entry:
  br label %top
top:
  br label %p0
p0:
  br label %o0
o0:
  %i0 = phi i64 [0,%p0],[%in0,%e0]
  br label %l0
l0:
  %j0 = phi i64 [0,%o0],[%jn0,%l0]
  %s0 = phi double [0.0,%o0],[%u0,%l0]
  %p0.a = getelementptr inbounds [12 x double], ptr %a, i64 %j0, i64 %i0
  %q0 = getelementptr inbounds [12 x double], ptr %b, i64 %j0, i64 %i0
  %v0 = load double, ptr %p0.a
  %u0 = fadd double %s0, %v0
  store double %u0, ptr %q0
  %jn0 = add nsw i64 %j0, 1
  %c0 = icmp slt i64 %jn0, 9
  br i1 %c0, label %l0, label %e0
e0:
  %in0 = add nsw i64 %i0, 1
  %d0 = icmp slt i64 %in0, 12
  br i1 %d0, label %o0, label %p1
p1:
  br label %o1
o1:
  %i1 = phi i64 [0,%p1],[%in1,%e1]
  br label %l1
l1:
  %j1 = phi i64 [0,%o1],[%jn1,%l1]
  %s1 = phi double [0.0,%o1],[%u1,%l1]
  %p1.a = getelementptr inbounds [12 x double], ptr %a, i64 %j1, i64 %i1
  %q1 = getelementptr inbounds [12 x double], ptr %b, i64 %j1, i64 %i1
  %v1 = load double, ptr %p1.a
  %u1 = fadd double %s1, %v1
  store double %u1, ptr %q1
  %jn1 = add nsw i64 %j1, 1
  %c1 = icmp slt i64 %jn1, 9
  br i1 %c1, label %l1, label %e1
e1:
  %in1 = add nsw i64 %i1, 1
  %d1 = icmp slt i64 %in1, 12
  br i1 %d1, label %o1, label %p2
p2:
  ret void
}
