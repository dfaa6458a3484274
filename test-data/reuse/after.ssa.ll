; ModuleID = 'after.raw.ll'
source_filename = "edit.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Image = type { i32, i32, ptr }

; Function Attrs: nounwind uwtable
define dso_local void @process(ptr noundef %0, ptr noalias noundef %1, ptr noalias noundef %2, i32 noundef %3) #0 !dbg !13 {
    #dbg_value(ptr %0, !29, !DIExpression(), !63)
    #dbg_value(ptr %1, !30, !DIExpression(), !63)
    #dbg_value(ptr %2, !31, !DIExpression(), !63)
    #dbg_value(i32 %3, !32, !DIExpression(), !63)
  %5 = getelementptr inbounds nuw %struct.Image, ptr %0, i32 0, i32 0, !dbg !64
  %6 = load i32, ptr %5, align 8, !dbg !65, !tbaa !66
    #dbg_value(i32 %6, !33, !DIExpression(), !63)
  %7 = getelementptr inbounds nuw %struct.Image, ptr %0, i32 0, i32 1, !dbg !70
  %8 = load i32, ptr %7, align 4, !dbg !71, !tbaa !72
    #dbg_value(i32 %8, !34, !DIExpression(), !63)
  %9 = getelementptr inbounds nuw %struct.Image, ptr %0, i32 0, i32 2, !dbg !73
  %10 = load ptr, ptr %9, align 8, !dbg !74, !tbaa !75
    #dbg_value(ptr %10, !35, !DIExpression(), !63)
    #dbg_value(i32 0, !38, !DIExpression(), !76)
  br label %12, !dbg !77

.preheader86:                                     ; preds = %12
    #dbg_value(i32 0, !40, !DIExpression(), !78)
  %11 = icmp slt i32 0, %8, !dbg !79
  br i1 %11, label %.preheader85.lr.ph, label %.preheader84, !dbg !80

.preheader85.lr.ph:                               ; preds = %.preheader86
  br label %.preheader85, !dbg !80

12:                                               ; preds = %4, %12
  %.07987 = phi i32 [ 0, %4 ], [ %15, %12 ]
    #dbg_value(i32 %.07987, !38, !DIExpression(), !76)
  %13 = sext i32 %.07987 to i64, !dbg !81
  %14 = getelementptr inbounds i32, ptr %1, i64 %13, !dbg !81
  store i32 0, ptr %14, align 4, !dbg !83, !tbaa !9
  %15 = add nsw i32 %.07987, 1, !dbg !84
    #dbg_value(i32 %15, !38, !DIExpression(), !76)
  %16 = icmp slt i32 %15, 256, !dbg !85
  br i1 %16, label %12, label %.preheader86, !dbg !86, !llvm.loop !87

.preheader85:                                     ; preds = %.preheader85.lr.ph, %31
  %.07889 = phi i32 [ 0, %.preheader85.lr.ph ], [ %32, %31 ]
    #dbg_value(i32 %.07889, !40, !DIExpression(), !78)
    #dbg_value(i32 0, !42, !DIExpression(), !91)
  %17 = icmp slt i32 0, %6, !dbg !92
  br i1 %17, label %.lr.ph, label %31, !dbg !94

.lr.ph:                                           ; preds = %.preheader85
  br label %19, !dbg !94

..preheader84_crit_edge:                          ; preds = %31
  br label %.preheader84, !dbg !95

.preheader84:                                     ; preds = %..preheader84_crit_edge, %.preheader86
    #dbg_value(i32 0, !45, !DIExpression(), !96)
  %18 = icmp slt i32 0, %3, !dbg !97
  br i1 %18, label %.lr.ph91, label %.preheader83, !dbg !99

.lr.ph91:                                         ; preds = %.preheader84
  br label %34, !dbg !99

19:                                               ; preds = %.lr.ph, %19
  %.07788 = phi i32 [ 0, %.lr.ph ], [ %29, %19 ]
    #dbg_value(i32 %.07788, !42, !DIExpression(), !91)
  %20 = mul nsw i32 %.07889, %6, !dbg !100
  %21 = add nsw i32 %20, %.07788, !dbg !101
  %22 = sext i32 %21 to i64, !dbg !102
  %23 = getelementptr inbounds i8, ptr %10, i64 %22, !dbg !102
  %24 = load i8, ptr %23, align 1, !dbg !102, !tbaa !103
  %25 = zext i8 %24 to i64, !dbg !104
  %26 = getelementptr inbounds nuw i32, ptr %1, i64 %25, !dbg !104
  %27 = load i32, ptr %26, align 4, !dbg !105, !tbaa !9
  %28 = add nsw i32 %27, 1, !dbg !106
  store i32 %28, ptr %26, align 4, !dbg !107, !tbaa !9
  %29 = add nsw i32 %.07788, 1, !dbg !108
    #dbg_value(i32 %29, !42, !DIExpression(), !91)
  %30 = icmp slt i32 %29, %6, !dbg !109
  br i1 %30, label %19, label %._crit_edge, !dbg !110, !llvm.loop !111

._crit_edge:                                      ; preds = %19
  br label %31, !dbg !110

31:                                               ; preds = %._crit_edge, %.preheader85
  %32 = add nsw i32 %.07889, 1, !dbg !114
    #dbg_value(i32 %32, !40, !DIExpression(), !78)
  %33 = icmp slt i32 %32, %8, !dbg !115
  br i1 %33, label %.preheader85, label %..preheader84_crit_edge, !dbg !95, !llvm.loop !116

..preheader83_crit_edge:                          ; preds = %34
  br label %.preheader83, !dbg !119

.preheader83:                                     ; preds = %..preheader83_crit_edge, %.preheader84
    #dbg_value(i32 1, !47, !DIExpression(), !120)
  br label %52, !dbg !121

34:                                               ; preds = %.lr.ph91, %34
  %.07690 = phi i32 [ 0, %.lr.ph91 ], [ %50, %34 ]
    #dbg_value(i32 %.07690, !45, !DIExpression(), !96)
  %35 = sext i32 %.07690 to i64, !dbg !122
  %36 = getelementptr inbounds i32, ptr %2, i64 %35, !dbg !122
  %37 = load i32, ptr %36, align 4, !dbg !122, !tbaa !9
  %38 = mul nsw i32 %37, 3, !dbg !124
  %39 = add nsw i32 %38, 1, !dbg !125
  %40 = sext i32 %.07690 to i64, !dbg !126
  %41 = getelementptr inbounds i32, ptr %2, i64 %40, !dbg !126
  store i32 %39, ptr %41, align 4, !dbg !127, !tbaa !9
  %42 = sext i32 %.07690 to i64, !dbg !128
  %43 = getelementptr inbounds i32, ptr %2, i64 %42, !dbg !128
  %44 = load i32, ptr %43, align 4, !dbg !128, !tbaa !9
  %45 = ashr i32 %44, 4, !dbg !129
  %46 = sext i32 %.07690 to i64, !dbg !130
  %47 = getelementptr inbounds i32, ptr %2, i64 %46, !dbg !130
  %48 = load i32, ptr %47, align 4, !dbg !131, !tbaa !9
  %49 = xor i32 %48, %45, !dbg !132
  store i32 %49, ptr %47, align 4, !dbg !133, !tbaa !9
  %50 = add nsw i32 %.07690, 1, !dbg !134
    #dbg_value(i32 %50, !45, !DIExpression(), !96)
  %51 = icmp slt i32 %50, %3, !dbg !135
  br i1 %51, label %34, label %..preheader83_crit_edge, !dbg !119, !llvm.loop !136

52:                                               ; preds = %.preheader83, %52
  %.07592 = phi i32 [ 1, %.preheader83 ], [ %61, %52 ]
    #dbg_value(i32 %.07592, !47, !DIExpression(), !120)
  %53 = sub nsw i32 %.07592, 1, !dbg !139
  %54 = sext i32 %53 to i64, !dbg !141
  %55 = getelementptr inbounds i32, ptr %1, i64 %54, !dbg !141
  %56 = load i32, ptr %55, align 4, !dbg !141, !tbaa !9
  %57 = sext i32 %.07592 to i64, !dbg !142
  %58 = getelementptr inbounds i32, ptr %1, i64 %57, !dbg !142
  %59 = load i32, ptr %58, align 4, !dbg !143, !tbaa !9
  %60 = add nsw i32 %59, %56, !dbg !144
  store i32 %60, ptr %58, align 4, !dbg !145, !tbaa !9
  %61 = add nsw i32 %.07592, 1, !dbg !146
    #dbg_value(i32 %61, !47, !DIExpression(), !120)
  %62 = icmp slt i32 %61, 256, !dbg !147
  br i1 %62, label %52, label %63, !dbg !148, !llvm.loop !149

63:                                               ; preds = %52
  %64 = sub nsw i32 %3, 1, !dbg !152
    #dbg_value(i32 %64, !49, !DIExpression(), !153)
  %65 = icmp sgt i32 %64, 0, !dbg !154
  br i1 %65, label %.lr.ph95, label %.preheader82, !dbg !156

.lr.ph95:                                         ; preds = %63
  br label %67, !dbg !156

..preheader82_crit_edge:                          ; preds = %67
  br label %.preheader82, !dbg !157

.preheader82:                                     ; preds = %..preheader82_crit_edge, %63
    #dbg_value(i32 0, !51, !DIExpression(), !158)
  %66 = icmp slt i32 0, %3, !dbg !159
  br i1 %66, label %.lr.ph97, label %.preheader81, !dbg !161

.lr.ph97:                                         ; preds = %.preheader82
  br label %79, !dbg !161

67:                                               ; preds = %.lr.ph95, %67
  %.07493 = phi i32 [ %64, %.lr.ph95 ], [ %76, %67 ]
    #dbg_value(i32 %.07493, !49, !DIExpression(), !153)
  %68 = sub nsw i32 %.07493, 1, !dbg !162
  %69 = sext i32 %68 to i64, !dbg !163
  %70 = getelementptr inbounds i32, ptr %2, i64 %69, !dbg !163
  %71 = load i32, ptr %70, align 4, !dbg !163, !tbaa !9
  %72 = sext i32 %.07493 to i64, !dbg !164
  %73 = getelementptr inbounds i32, ptr %2, i64 %72, !dbg !164
  %74 = load i32, ptr %73, align 4, !dbg !165, !tbaa !9
  %75 = sub nsw i32 %74, %71, !dbg !166
  store i32 %75, ptr %73, align 4, !dbg !167, !tbaa !9
  %76 = add nsw i32 %.07493, -1, !dbg !168
    #dbg_value(i32 %76, !49, !DIExpression(), !153)
  %77 = icmp sgt i32 %76, 0, !dbg !169
  br i1 %77, label %67, label %..preheader82_crit_edge, !dbg !157, !llvm.loop !170

..preheader81_crit_edge:                          ; preds = %79
  br label %.preheader81, !dbg !173

.preheader81:                                     ; preds = %..preheader81_crit_edge, %.preheader82
    #dbg_value(i32 0, !53, !DIExpression(), !174)
  %78 = icmp slt i32 0, %8, !dbg !175
  br i1 %78, label %.preheader80.lr.ph, label %.preheader, !dbg !176

.preheader80.lr.ph:                               ; preds = %.preheader81
  br label %.preheader80, !dbg !176

79:                                               ; preds = %.lr.ph97, %79
  %.07396 = phi i32 [ 0, %.lr.ph97 ], [ %89, %79 ]
    #dbg_value(i32 %.07396, !51, !DIExpression(), !158)
  %80 = sext i32 %.07396 to i64, !dbg !177
  %81 = getelementptr inbounds i32, ptr %2, i64 %80, !dbg !177
  %82 = load i32, ptr %81, align 4, !dbg !177, !tbaa !9
  %83 = and i32 %82, 255, !dbg !178
  %84 = sext i32 %83 to i64, !dbg !179
  %85 = getelementptr inbounds i32, ptr %1, i64 %84, !dbg !179
  %86 = load i32, ptr %85, align 4, !dbg !180, !tbaa !9
  %87 = sext i32 %.07396 to i64, !dbg !181
  %88 = getelementptr inbounds i32, ptr %2, i64 %87, !dbg !181
  store i32 %86, ptr %88, align 4, !dbg !182, !tbaa !9
  %89 = add nsw i32 %.07396, 2, !dbg !183
    #dbg_value(i32 %89, !51, !DIExpression(), !158)
  %90 = icmp slt i32 %89, %3, !dbg !184
  br i1 %90, label %79, label %..preheader81_crit_edge, !dbg !173, !llvm.loop !185

.preheader80:                                     ; preds = %.preheader80.lr.ph, %103
  %.072102 = phi i32 [ 0, %.preheader80.lr.ph ], [ %104, %103 ]
    #dbg_value(i32 %.072102, !53, !DIExpression(), !174)
    #dbg_value(i32 0, !59, !DIExpression(), !188)
    #dbg_value(i64 0, !55, !DIExpression(), !189)
  %91 = icmp slt i32 0, %6, !dbg !190
  br i1 %91, label %.lr.ph100, label %103, !dbg !192

.lr.ph100:                                        ; preds = %.preheader80
  br label %93, !dbg !192

..preheader_crit_edge:                            ; preds = %103
  br label %.preheader, !dbg !193

.preheader:                                       ; preds = %..preheader_crit_edge, %.preheader81
    #dbg_value(i32 0, !61, !DIExpression(), !194)
  %92 = icmp slt i32 0, %3, !dbg !195
  br i1 %92, label %.lr.ph104, label %.critedge, !dbg !197

.lr.ph104:                                        ; preds = %.preheader
  br label %106, !dbg !197

93:                                               ; preds = %.lr.ph100, %93
  %.07099 = phi i32 [ 0, %.lr.ph100 ], [ %101, %93 ]
  %.07198 = phi i64 [ 0, %.lr.ph100 ], [ %100, %93 ]
    #dbg_value(i32 %.07099, !59, !DIExpression(), !188)
    #dbg_value(i64 %.07198, !55, !DIExpression(), !189)
  %94 = mul nsw i32 %.072102, %6, !dbg !198
  %95 = add nsw i32 %94, %.07099, !dbg !199
  %96 = sext i32 %95 to i64, !dbg !200
  %97 = getelementptr inbounds i8, ptr %10, i64 %96, !dbg !200
  %98 = load i8, ptr %97, align 1, !dbg !200, !tbaa !103
  %99 = zext i8 %98 to i64, !dbg !200
  %100 = add nsw i64 %.07198, %99, !dbg !201
    #dbg_value(i64 %100, !55, !DIExpression(), !189)
  %101 = add nsw i32 %.07099, 1, !dbg !202
    #dbg_value(i32 %101, !59, !DIExpression(), !188)
  %102 = icmp slt i32 %101, %6, !dbg !203
  br i1 %102, label %93, label %._crit_edge101, !dbg !204, !llvm.loop !205

._crit_edge101:                                   ; preds = %93
  %split = phi i64 [ %100, %93 ]
  br label %103, !dbg !204

103:                                              ; preds = %._crit_edge101, %.preheader80
  %.071.lcssa = phi i64 [ %split, %._crit_edge101 ], [ 0, %.preheader80 ], !dbg !189
  call void @report(i64 noundef %.071.lcssa), !dbg !208
  %104 = add nsw i32 %.072102, 1, !dbg !209
    #dbg_value(i32 %104, !53, !DIExpression(), !174)
  %105 = icmp slt i32 %104, %8, !dbg !210
  br i1 %105, label %.preheader80, label %..preheader_crit_edge, !dbg !193, !llvm.loop !211

106:                                              ; preds = %.lr.ph104, %111
  %.0103 = phi i32 [ 0, %.lr.ph104 ], [ %118, %111 ]
    #dbg_value(i32 %.0103, !61, !DIExpression(), !194)
  %107 = sext i32 %.0103 to i64, !dbg !214
  %108 = getelementptr inbounds i32, ptr %2, i64 %107, !dbg !214
  %109 = load i32, ptr %108, align 4, !dbg !214, !tbaa !9
  %110 = icmp ne i32 %109, 0, !dbg !215
  br i1 %110, label %111, label %..critedge_crit_edge105, !dbg !216

111:                                              ; preds = %106
  %112 = sext i32 %.0103 to i64, !dbg !217
  %113 = getelementptr inbounds i32, ptr %2, i64 %112, !dbg !217
  %114 = load i32, ptr %113, align 4, !dbg !217, !tbaa !9
  %115 = sub nsw i32 0, %114, !dbg !218
  %116 = sext i32 %.0103 to i64, !dbg !219
  %117 = getelementptr inbounds i32, ptr %2, i64 %116, !dbg !219
  store i32 %115, ptr %117, align 4, !dbg !220, !tbaa !9
  %118 = add nsw i32 %.0103, 1, !dbg !221
    #dbg_value(i32 %118, !61, !DIExpression(), !194)
  %119 = icmp slt i32 %118, %3, !dbg !222
  br i1 %119, label %106, label %..critedge_crit_edge, !dbg !223, !llvm.loop !224

..critedge_crit_edge:                             ; preds = %111
  br label %.critedge, !dbg !223

..critedge_crit_edge105:                          ; preds = %106
  br label %.critedge, !dbg !216

.critedge:                                        ; preds = %..critedge_crit_edge105, %..critedge_crit_edge, %.preheader
  ret void, !dbg !227
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare !dbg !228 void @report(i64 noundef) #2

; Function Attrs: nounwind uwtable
define dso_local i64 @sum(ptr noundef %0, i32 noundef %1) #0 !dbg !231 {
    #dbg_value(ptr %0, !237, !DIExpression(), !242)
    #dbg_value(i32 %1, !238, !DIExpression(), !242)
    #dbg_value(i64 0, !239, !DIExpression(), !242)
    #dbg_value(i32 0, !240, !DIExpression(), !243)
  %3 = icmp slt i32 0, %1, !dbg !244
  br i1 %3, label %.lr.ph, label %12, !dbg !246

.lr.ph:                                           ; preds = %2
  br label %4, !dbg !246

4:                                                ; preds = %.lr.ph, %4
  %.08 = phi i32 [ 0, %.lr.ph ], [ %10, %4 ]
  %.067 = phi i64 [ 0, %.lr.ph ], [ %9, %4 ]
    #dbg_value(i32 %.08, !240, !DIExpression(), !243)
    #dbg_value(i64 %.067, !239, !DIExpression(), !242)
  %5 = sext i32 %.08 to i64, !dbg !247
  %6 = getelementptr inbounds i32, ptr %0, i64 %5, !dbg !247
  %7 = load i32, ptr %6, align 4, !dbg !247, !tbaa !9
  %8 = sext i32 %7 to i64, !dbg !247
  %9 = add nsw i64 %.067, %8, !dbg !248
    #dbg_value(i64 %9, !239, !DIExpression(), !242)
  %10 = add nsw i32 %.08, 1, !dbg !249
    #dbg_value(i32 %10, !240, !DIExpression(), !243)
  %11 = icmp slt i32 %10, %1, !dbg !250
  br i1 %11, label %4, label %._crit_edge, !dbg !251, !llvm.loop !252

._crit_edge:                                      ; preds = %4
  %split = phi i64 [ %9, %4 ]
  br label %12, !dbg !251

12:                                               ; preds = %._crit_edge, %2
  %.06.lcssa = phi i64 [ %split, %._crit_edge ], [ 0, %2 ], !dbg !242
  ret i64 %.06.lcssa, !dbg !255
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}
!llvm.errno.tbaa = !{!9}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 22.1.8 (1~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: FullDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "edit.c", directory: ".", checksumkind: CSK_MD5, checksum: "58eaa7b1d630be1fe14808ff7d91660c")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!9 = !{!10, !10, i64 0}
!10 = !{!"int", !11, i64 0}
!11 = !{!"omnipotent char", !12, i64 0}
!12 = !{!"Simple C/C++ TBAA"}
!13 = distinct !DISubprogram(name: "process", scope: !1, file: !1, line: 10, type: !14, scopeLine: 10, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !28, keyInstructions: true)
!14 = !DISubroutineType(types: !15)
!15 = !{null, !16, !26, !26, !21}
!16 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !17, size: 64)
!17 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !18)
!18 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "Image", file: !1, line: 3, size: 128, elements: !19)
!19 = !{!20, !22, !23}
!20 = !DIDerivedType(tag: DW_TAG_member, name: "width", scope: !18, file: !1, line: 4, baseType: !21, size: 32)
!21 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "height", scope: !18, file: !1, line: 4, baseType: !21, size: 32, offset: 32)
!23 = !DIDerivedType(tag: DW_TAG_member, name: "pixels", scope: !18, file: !1, line: 5, baseType: !24, size: 64, offset: 64)
!24 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !25, size: 64)
!25 = !DIBasicType(name: "unsigned char", size: 8, encoding: DW_ATE_unsigned_char)
!26 = !DIDerivedType(tag: DW_TAG_restrict_type, baseType: !27)
!27 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !21, size: 64)
!28 = !{!29, !30, !31, !32, !33, !34, !35, !38, !40, !42, !45, !47, !49, !51, !53, !55, !59, !61}
!29 = !DILocalVariable(name: "image", arg: 1, scope: !13, file: !1, line: 10, type: !16)
!30 = !DILocalVariable(name: "counts", arg: 2, scope: !13, file: !1, line: 10, type: !26)
!31 = !DILocalVariable(name: "row", arg: 3, scope: !13, file: !1, line: 10, type: !26)
!32 = !DILocalVariable(name: "n", arg: 4, scope: !13, file: !1, line: 10, type: !21)
!33 = !DILocalVariable(name: "width", scope: !13, file: !1, line: 11, type: !21)
!34 = !DILocalVariable(name: "height", scope: !13, file: !1, line: 11, type: !21)
!35 = !DILocalVariable(name: "pixels", scope: !13, file: !1, line: 12, type: !36)
!36 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !37, size: 64)
!37 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !25)
!38 = !DILocalVariable(name: "i", scope: !39, file: !1, line: 13, type: !21)
!39 = distinct !DILexicalBlock(scope: !13, file: !1, line: 13, column: 3)
!40 = !DILocalVariable(name: "y", scope: !41, file: !1, line: 14, type: !21)
!41 = distinct !DILexicalBlock(scope: !13, file: !1, line: 14, column: 3)
!42 = !DILocalVariable(name: "x", scope: !43, file: !1, line: 15, type: !21)
!43 = distinct !DILexicalBlock(scope: !44, file: !1, line: 15, column: 5)
!44 = distinct !DILexicalBlock(scope: !41, file: !1, line: 14, column: 3)
!45 = !DILocalVariable(name: "i", scope: !46, file: !1, line: 16, type: !21)
!46 = distinct !DILexicalBlock(scope: !13, file: !1, line: 16, column: 3)
!47 = !DILocalVariable(name: "i", scope: !48, file: !1, line: 22, type: !21)
!48 = distinct !DILexicalBlock(scope: !13, file: !1, line: 22, column: 3)
!49 = !DILocalVariable(name: "i", scope: !50, file: !1, line: 23, type: !21)
!50 = distinct !DILexicalBlock(scope: !13, file: !1, line: 23, column: 3)
!51 = !DILocalVariable(name: "i", scope: !52, file: !1, line: 24, type: !21)
!52 = distinct !DILexicalBlock(scope: !13, file: !1, line: 24, column: 3)
!53 = !DILocalVariable(name: "y", scope: !54, file: !1, line: 25, type: !21)
!54 = distinct !DILexicalBlock(scope: !13, file: !1, line: 25, column: 3)
!55 = !DILocalVariable(name: "total", scope: !56, file: !1, line: 26, type: !58)
!56 = distinct !DILexicalBlock(scope: !57, file: !1, line: 25, column: 36)
!57 = distinct !DILexicalBlock(scope: !54, file: !1, line: 25, column: 3)
!58 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
!59 = !DILocalVariable(name: "x", scope: !60, file: !1, line: 27, type: !21)
!60 = distinct !DILexicalBlock(scope: !56, file: !1, line: 27, column: 5)
!61 = !DILocalVariable(name: "i", scope: !62, file: !1, line: 30, type: !21)
!62 = distinct !DILexicalBlock(scope: !13, file: !1, line: 30, column: 3)
!63 = !DILocation(line: 0, scope: !13)
!64 = !DILocation(line: 11, column: 22, scope: !13)
!65 = !DILocation(line: 11, column: 22, scope: !13, atomGroup: 1, atomRank: 2)
!66 = !{!67, !10, i64 0}
!67 = !{!"Image", !10, i64 0, !10, i64 4, !68, i64 8}
!68 = !{!"p1 omnipotent char", !69, i64 0}
!69 = !{!"any pointer", !11, i64 0}
!70 = !DILocation(line: 11, column: 45, scope: !13)
!71 = !DILocation(line: 11, column: 45, scope: !13, atomGroup: 2, atomRank: 2)
!72 = !{!67, !10, i64 4}
!73 = !DILocation(line: 12, column: 40, scope: !13)
!74 = !DILocation(line: 12, column: 40, scope: !13, atomGroup: 3, atomRank: 2)
!75 = !{!67, !68, i64 8}
!76 = !DILocation(line: 0, scope: !39)
!77 = !DILocation(line: 13, column: 3, scope: !39, atomGroup: 66, atomRank: 1)
!78 = !DILocation(line: 0, scope: !41)
!79 = !DILocation(line: 14, column: 21, scope: !44, atomGroup: 69, atomRank: 1)
!80 = !DILocation(line: 14, column: 3, scope: !41, atomGroup: 70, atomRank: 1)
!81 = !DILocation(line: 13, column: 33, scope: !82)
!82 = distinct !DILexicalBlock(scope: !39, file: !1, line: 13, column: 3)
!83 = !DILocation(line: 13, column: 43, scope: !82, atomGroup: 7, atomRank: 1)
!84 = !DILocation(line: 13, column: 29, scope: !82, atomGroup: 8, atomRank: 2)
!85 = !DILocation(line: 13, column: 21, scope: !82, atomGroup: 5, atomRank: 1)
!86 = !DILocation(line: 13, column: 3, scope: !39, atomGroup: 6, atomRank: 1)
!87 = distinct !{!87, !88, !89, !90}
!88 = !DILocation(line: 13, column: 3, scope: !39)
!89 = !DILocation(line: 13, column: 45, scope: !39)
!90 = !{!"llvm.loop.mustprogress"}
!91 = !DILocation(line: 0, scope: !43)
!92 = !DILocation(line: 15, column: 23, scope: !93, atomGroup: 67, atomRank: 1)
!93 = distinct !DILexicalBlock(scope: !43, file: !1, line: 15, column: 5)
!94 = !DILocation(line: 15, column: 5, scope: !43, atomGroup: 68, atomRank: 1)
!95 = !DILocation(line: 14, column: 3, scope: !41, atomGroup: 12, atomRank: 1)
!96 = !DILocation(line: 0, scope: !46)
!97 = !DILocation(line: 16, column: 21, scope: !98, atomGroup: 71, atomRank: 1)
!98 = distinct !DILexicalBlock(scope: !46, file: !1, line: 16, column: 3)
!99 = !DILocation(line: 16, column: 3, scope: !46, atomGroup: 72, atomRank: 1)
!100 = !DILocation(line: 15, column: 53, scope: !93)
!101 = !DILocation(line: 15, column: 61, scope: !93)
!102 = !DILocation(line: 15, column: 44, scope: !93)
!103 = !{!11, !11, i64 0}
!104 = !DILocation(line: 15, column: 37, scope: !93)
!105 = !DILocation(line: 15, column: 66, scope: !93)
!106 = !DILocation(line: 15, column: 66, scope: !93, atomGroup: 16, atomRank: 2)
!107 = !DILocation(line: 15, column: 66, scope: !93, atomGroup: 16, atomRank: 1)
!108 = !DILocation(line: 15, column: 33, scope: !93, atomGroup: 17, atomRank: 2)
!109 = !DILocation(line: 15, column: 23, scope: !93, atomGroup: 14, atomRank: 1)
!110 = !DILocation(line: 15, column: 5, scope: !43, atomGroup: 15, atomRank: 1)
!111 = distinct !{!111, !112, !113, !90}
!112 = !DILocation(line: 15, column: 5, scope: !43)
!113 = !DILocation(line: 15, column: 66, scope: !43)
!114 = !DILocation(line: 14, column: 32, scope: !44, atomGroup: 19, atomRank: 2)
!115 = !DILocation(line: 14, column: 21, scope: !44, atomGroup: 11, atomRank: 1)
!116 = distinct !{!116, !117, !118, !90}
!117 = !DILocation(line: 14, column: 3, scope: !41)
!118 = !DILocation(line: 15, column: 66, scope: !41)
!119 = !DILocation(line: 16, column: 3, scope: !46, atomGroup: 23, atomRank: 1)
!120 = !DILocation(line: 0, scope: !48)
!121 = !DILocation(line: 22, column: 3, scope: !48, atomGroup: 74, atomRank: 1)
!122 = !DILocation(line: 17, column: 14, scope: !123)
!123 = distinct !DILexicalBlock(scope: !98, file: !1, line: 16, column: 31)
!124 = !DILocation(line: 17, column: 21, scope: !123)
!125 = !DILocation(line: 17, column: 25, scope: !123, atomGroup: 24, atomRank: 2)
!126 = !DILocation(line: 17, column: 5, scope: !123)
!127 = !DILocation(line: 17, column: 12, scope: !123, atomGroup: 24, atomRank: 1)
!128 = !DILocation(line: 19, column: 15, scope: !123)
!129 = !DILocation(line: 19, column: 22, scope: !123)
!130 = !DILocation(line: 19, column: 5, scope: !123)
!131 = !DILocation(line: 19, column: 12, scope: !123)
!132 = !DILocation(line: 19, column: 12, scope: !123, atomGroup: 25, atomRank: 2)
!133 = !DILocation(line: 19, column: 12, scope: !123, atomGroup: 25, atomRank: 1)
!134 = !DILocation(line: 16, column: 27, scope: !98, atomGroup: 26, atomRank: 2)
!135 = !DILocation(line: 16, column: 21, scope: !98, atomGroup: 22, atomRank: 1)
!136 = distinct !{!136, !137, !138, !90}
!137 = !DILocation(line: 16, column: 3, scope: !46)
!138 = !DILocation(line: 21, column: 3, scope: !46)
!139 = !DILocation(line: 22, column: 55, scope: !140)
!140 = distinct !DILexicalBlock(scope: !48, file: !1, line: 22, column: 3)
!141 = !DILocation(line: 22, column: 46, scope: !140)
!142 = !DILocation(line: 22, column: 33, scope: !140)
!143 = !DILocation(line: 22, column: 43, scope: !140)
!144 = !DILocation(line: 22, column: 43, scope: !140, atomGroup: 31, atomRank: 2)
!145 = !DILocation(line: 22, column: 43, scope: !140, atomGroup: 31, atomRank: 1)
!146 = !DILocation(line: 22, column: 29, scope: !140, atomGroup: 32, atomRank: 2)
!147 = !DILocation(line: 22, column: 21, scope: !140, atomGroup: 29, atomRank: 1)
!148 = !DILocation(line: 22, column: 3, scope: !48, atomGroup: 30, atomRank: 1)
!149 = distinct !{!149, !150, !151, !90}
!150 = !DILocation(line: 22, column: 3, scope: !48)
!151 = !DILocation(line: 22, column: 58, scope: !48)
!152 = !DILocation(line: 23, column: 18, scope: !50, atomGroup: 34, atomRank: 2)
!153 = !DILocation(line: 0, scope: !50)
!154 = !DILocation(line: 23, column: 25, scope: !155, atomGroup: 75, atomRank: 1)
!155 = distinct !DILexicalBlock(scope: !50, file: !1, line: 23, column: 3)
!156 = !DILocation(line: 23, column: 3, scope: !50, atomGroup: 76, atomRank: 1)
!157 = !DILocation(line: 23, column: 3, scope: !50, atomGroup: 36, atomRank: 1)
!158 = !DILocation(line: 0, scope: !52)
!159 = !DILocation(line: 24, column: 21, scope: !160, atomGroup: 77, atomRank: 1)
!160 = distinct !DILexicalBlock(scope: !52, file: !1, line: 24, column: 3)
!161 = !DILocation(line: 24, column: 3, scope: !52, atomGroup: 78, atomRank: 1)
!162 = !DILocation(line: 23, column: 51, scope: !155)
!163 = !DILocation(line: 23, column: 45, scope: !155)
!164 = !DILocation(line: 23, column: 35, scope: !155)
!165 = !DILocation(line: 23, column: 42, scope: !155)
!166 = !DILocation(line: 23, column: 42, scope: !155, atomGroup: 37, atomRank: 2)
!167 = !DILocation(line: 23, column: 42, scope: !155, atomGroup: 37, atomRank: 1)
!168 = !DILocation(line: 23, column: 31, scope: !155, atomGroup: 38, atomRank: 2)
!169 = !DILocation(line: 23, column: 25, scope: !155, atomGroup: 35, atomRank: 1)
!170 = distinct !{!170, !171, !172, !90}
!171 = !DILocation(line: 23, column: 3, scope: !50)
!172 = !DILocation(line: 23, column: 54, scope: !50)
!173 = !DILocation(line: 24, column: 3, scope: !52, atomGroup: 42, atomRank: 1)
!174 = !DILocation(line: 0, scope: !54)
!175 = !DILocation(line: 25, column: 21, scope: !57, atomGroup: 81, atomRank: 1)
!176 = !DILocation(line: 25, column: 3, scope: !54, atomGroup: 82, atomRank: 1)
!177 = !DILocation(line: 24, column: 50, scope: !160)
!178 = !DILocation(line: 24, column: 57, scope: !160)
!179 = !DILocation(line: 24, column: 43, scope: !160)
!180 = !DILocation(line: 24, column: 43, scope: !160, atomGroup: 43, atomRank: 2)
!181 = !DILocation(line: 24, column: 34, scope: !160)
!182 = !DILocation(line: 24, column: 41, scope: !160, atomGroup: 43, atomRank: 1)
!183 = !DILocation(line: 24, column: 28, scope: !160, atomGroup: 44, atomRank: 2)
!184 = !DILocation(line: 24, column: 21, scope: !160, atomGroup: 41, atomRank: 1)
!185 = distinct !{!185, !186, !187, !90}
!186 = !DILocation(line: 24, column: 3, scope: !52)
!187 = !DILocation(line: 24, column: 62, scope: !52)
!188 = !DILocation(line: 0, scope: !60)
!189 = !DILocation(line: 0, scope: !56)
!190 = !DILocation(line: 27, column: 23, scope: !191, atomGroup: 79, atomRank: 1)
!191 = distinct !DILexicalBlock(scope: !60, file: !1, line: 27, column: 5)
!192 = !DILocation(line: 27, column: 5, scope: !60, atomGroup: 80, atomRank: 1)
!193 = !DILocation(line: 25, column: 3, scope: !54, atomGroup: 48, atomRank: 1)
!194 = !DILocation(line: 0, scope: !62)
!195 = !DILocation(line: 30, column: 21, scope: !196, atomGroup: 83, atomRank: 2)
!196 = distinct !DILexicalBlock(scope: !62, file: !1, line: 30, column: 3)
!197 = !DILocation(line: 30, column: 25, scope: !196, atomGroup: 83, atomRank: 1)
!198 = !DILocation(line: 27, column: 55, scope: !191)
!199 = !DILocation(line: 27, column: 63, scope: !191)
!200 = !DILocation(line: 27, column: 46, scope: !191)
!201 = !DILocation(line: 27, column: 43, scope: !191, atomGroup: 53, atomRank: 2)
!202 = !DILocation(line: 27, column: 33, scope: !191, atomGroup: 54, atomRank: 2)
!203 = !DILocation(line: 27, column: 23, scope: !191, atomGroup: 51, atomRank: 1)
!204 = !DILocation(line: 27, column: 5, scope: !60, atomGroup: 52, atomRank: 1)
!205 = distinct !{!205, !206, !207, !90}
!206 = !DILocation(line: 27, column: 5, scope: !60)
!207 = !DILocation(line: 27, column: 66, scope: !60)
!208 = !DILocation(line: 28, column: 5, scope: !56)
!209 = !DILocation(line: 25, column: 32, scope: !57, atomGroup: 56, atomRank: 2)
!210 = !DILocation(line: 25, column: 21, scope: !57, atomGroup: 47, atomRank: 1)
!211 = distinct !{!211, !212, !213, !90}
!212 = !DILocation(line: 25, column: 3, scope: !54)
!213 = !DILocation(line: 29, column: 3, scope: !54)
!214 = !DILocation(line: 30, column: 28, scope: !196)
!215 = !DILocation(line: 30, column: 35, scope: !196)
!216 = !DILocation(line: 30, column: 3, scope: !62, atomGroup: 60, atomRank: 1)
!217 = !DILocation(line: 30, column: 56, scope: !196)
!218 = !DILocation(line: 30, column: 55, scope: !196, atomGroup: 61, atomRank: 2)
!219 = !DILocation(line: 30, column: 46, scope: !196)
!220 = !DILocation(line: 30, column: 53, scope: !196, atomGroup: 61, atomRank: 1)
!221 = !DILocation(line: 30, column: 42, scope: !196, atomGroup: 62, atomRank: 2)
!222 = !DILocation(line: 30, column: 21, scope: !196, atomGroup: 59, atomRank: 2)
!223 = !DILocation(line: 30, column: 25, scope: !196, atomGroup: 59, atomRank: 1)
!224 = distinct !{!224, !225, !226, !90}
!225 = !DILocation(line: 30, column: 3, scope: !62)
!226 = !DILocation(line: 30, column: 61, scope: !62)
!227 = !DILocation(line: 31, column: 1, scope: !13, atomGroup: 64, atomRank: 1)
!228 = !DISubprogram(name: "report", scope: !1, file: !1, line: 8, type: !229, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!229 = !DISubroutineType(types: !230)
!230 = !{null, !58}
!231 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 33, type: !232, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !236, keyInstructions: true)
!232 = !DISubroutineType(types: !233)
!233 = !{!58, !234, !21}
!234 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !235, size: 64)
!235 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21)
!236 = !{!237, !238, !239, !240}
!237 = !DILocalVariable(name: "row", arg: 1, scope: !231, file: !1, line: 33, type: !234)
!238 = !DILocalVariable(name: "n", arg: 2, scope: !231, file: !1, line: 33, type: !21)
!239 = !DILocalVariable(name: "total", scope: !231, file: !1, line: 34, type: !58)
!240 = !DILocalVariable(name: "i", scope: !241, file: !1, line: 35, type: !21)
!241 = distinct !DILexicalBlock(scope: !231, file: !1, line: 35, column: 3)
!242 = !DILocation(line: 0, scope: !231)
!243 = !DILocation(line: 0, scope: !241)
!244 = !DILocation(line: 35, column: 21, scope: !245, atomGroup: 84, atomRank: 1)
!245 = distinct !DILexicalBlock(scope: !241, file: !1, line: 35, column: 3)
!246 = !DILocation(line: 35, column: 3, scope: !241, atomGroup: 85, atomRank: 1)
!247 = !DILocation(line: 35, column: 40, scope: !245)
!248 = !DILocation(line: 35, column: 37, scope: !245, atomGroup: 5, atomRank: 2)
!249 = !DILocation(line: 35, column: 27, scope: !245, atomGroup: 6, atomRank: 2)
!250 = !DILocation(line: 35, column: 21, scope: !245, atomGroup: 3, atomRank: 1)
!251 = !DILocation(line: 35, column: 3, scope: !241, atomGroup: 4, atomRank: 1)
!252 = distinct !{!252, !253, !254, !90}
!253 = !DILocation(line: 35, column: 3, scope: !241)
!254 = !DILocation(line: 35, column: 45, scope: !241)
!255 = !DILocation(line: 36, column: 3, scope: !231, atomGroup: 9, atomRank: 1)
