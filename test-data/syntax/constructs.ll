; The less common forms of LLVM IR, one or two of each.
source_filename = "constructs é.c"
target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
module asm "nop"

%"class.std::pair" = type <{ i8, [2 x <4 x float>] }>
%Hidden = type opaque

$shared = comdat any

@text = private unnamed_addr constant [4 x i8] c"a\22b\00", align 1
@inside = global ptr getelementptr inbounds (i8, ptr @text, i64 1), section "data"
@number = thread_local(localexec) global { double, half, i64 } { double 0x7FF8000000000000, half 0xH3C00, i64 ptrtoint (ptr @text to i64) }
@other = alias i8, ptr @text
@label = constant ptr blockaddress(@jumps, %"odd name")

declare i32 @printf(ptr noundef, ...)
declare i32 @personality(...)

define linkonce_odr <4 x i32> @shared(<4 x i32> %v, i32* %old) #0 comdat {
  %lane = extractelement <4 x i32> %v, i64 0
  %mixed = shufflevector <4 x i32> %v, <4 x i32> splat (i32 1), <4 x i32> <i32 0, i32 5, i32 poison, i32 3>
  %was = atomicrmw add i32* %old, i32 %lane syncscope("singlethread") monotonic, align 4
  %pair = cmpxchg weak i32* %old, i32 %was, i32 0 acq_rel acquire, align 4
  %won = extractvalue { i32, i1 } %pair, 1
  fence seq_cst
  %picked = select i1 %won, <4 x i32> %mixed, <4 x i32> zeroinitializer
  ret <4 x i32> %picked
}

define void @jumps(ptr %to, i8 %key) {
entry:
  /* A comment
     of two lines. */
  switch i8 %key, label %far [
    i8 -1, label %"odd name"
  ]
far:
  indirectbr ptr %to, [label %"odd name"]
"odd name":
  tail call void asm sideeffect "nop", "~{memory}"() [ "deopt"(i8 %key) ]
  ret void
}

define float @unwinds(float %x) personality ptr @personality {
  %1 = invoke i32 (ptr, ...) @printf(ptr @text, double 1.5e+00)
          to label %2 unwind label %4
2:
  %3 = fadd nnan ninf float %x, -0.0
  ret float %3, !note !0
4:
  %5 = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  resume { ptr, i32 } %5
}

attributes #0 = { memory(argmem: readwrite) "frame-pointer"="all" }

!notes = !{!0}
!0 = distinct !{!0, !"text", null, i32 7, !{}}
