; for (i = 0; i < n; i++) { term = p[i] * (n + 1); if (term < 0) term = 0; total += term; }
define i32 @sum(ptr %p, i32 %n) !dbg !3 {
entry:
  %total = alloca i32
  %i = alloca i32
  %term = alloca i32
    #dbg_declare(ptr %total, !10, !DIExpression(), !9)
    #dbg_declare(ptr %i, !11, !DIExpression(), !9)
    #dbg_declare(ptr %term, !12, !DIExpression(), !9)
  store i32 0, ptr %total
  store i32 0, ptr %i
  br label %test
test:
  %index = load i32, ptr %i
  %more = icmp slt i32 %index, %n
  br i1 %more, label %body, label %exit
body:
  %address = getelementptr i32, ptr %p, i32 %index
  %element = load i32, ptr %address
  store i32 %element, ptr %term
  %factor = add i32 %n, 1
  %product = mul i32 %element, %factor
  store i32 %product, ptr %term
  %negative = icmp slt i32 %product, 0
  br i1 %negative, label %clamp, label %add
clamp:
  store i32 0, ptr %term
  br label %add
add:
  %clamped = load i32, ptr %term
  %old = load i32, ptr %total
  %new = add i32 %old, %clamped
  store i32 %new, ptr %total
  %next = add nsw i32 %index, 1
  store i32 %next, ptr %i
  br label %test
exit:
  %result = load i32, ptr %total
  ret i32 %result
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "sum.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sum", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!9 = !DILocation(line: 1, scope: !3)
!10 = !DILocalVariable(name: "total", scope: !3, type: !5)
!11 = !DILocalVariable(name: "i", scope: !3, type: !5)
!12 = !DILocalVariable(name: "term", scope: !3, type: !5)
