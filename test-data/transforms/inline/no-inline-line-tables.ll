; passes: inline
; The copy has the line of the call, and the callee's variable is gone.
define i32 @twice(i32 %x) !dbg !3 {
    #dbg_value(i32 %x, !5, !DIExpression(), !7)
  %sum = add i32 %x, %x, !dbg !7
  ret i32 %sum, !dbg !7
}

define i32 @f(i32 %y) "no-inline-line-tables"="true" !dbg !4 {
  %result = call i32 @twice(i32 %y), !dbg !8
  ret i32 %result, !dbg !8
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "twice", file: !1, line: 1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "f", file: !1, line: 5, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "x", arg: 1, scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
!8 = !DILocation(line: 6, scope: !4)
!9 = !DISubroutineType(types: !{})
