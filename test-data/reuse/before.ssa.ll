; ModuleID = 'before.raw.ll'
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

.preheader82:                                     ; preds = %12
    #dbg_value(i32 0, !40, !DIExpression(), !78)
  %11 = icmp slt i32 0, %8, !dbg !79
  br i1 %11, label %.preheader81.lr.ph, label %.preheader80, !dbg !80

.preheader81.lr.ph:                               ; preds = %.preheader82
  br label %.preheader81, !dbg !80

12:                                               ; preds = %4, %12
  %.07583 = phi i32 [ 0, %4 ], [ %15, %12 ]
    #dbg_value(i32 %.07583, !38, !DIExpression(), !76)
  %13 = sext i32 %.07583 to i64, !dbg !81
  %14 = getelementptr inbounds i32, ptr %1, i64 %13, !dbg !81
  store i32 0, ptr %14, align 4, !dbg !83, !tbaa !9
  %15 = add nsw i32 %.07583, 1, !dbg !84
    #dbg_value(i32 %15, !38, !DIExpression(), !76)
  %16 = icmp slt i32 %15, 256, !dbg !85
  br i1 %16, label %12, label %.preheader82, !dbg !86, !llvm.loop !87

.preheader81:                                     ; preds = %.preheader81.lr.ph, %31
  %.07485 = phi i32 [ 0, %.preheader81.lr.ph ], [ %32, %31 ]
    #dbg_value(i32 %.07485, !40, !DIExpression(), !78)
    #dbg_value(i32 0, !42, !DIExpression(), !91)
  %17 = icmp slt i32 0, %6, !dbg !92
  br i1 %17, label %.lr.ph, label %31, !dbg !94

.lr.ph:                                           ; preds = %.preheader81
  br label %19, !dbg !94

..preheader80_crit_edge:                          ; preds = %31
  br label %.preheader80, !dbg !95

.preheader80:                                     ; preds = %..preheader80_crit_edge, %.preheader82
    #dbg_value(i32 0, !45, !DIExpression(), !96)
  %18 = icmp slt i32 0, %3, !dbg !97
  br i1 %18, label %.lr.ph87, label %.preheader79, !dbg !99

.lr.ph87:                                         ; preds = %.preheader80
  br label %34, !dbg !99

19:                                               ; preds = %.lr.ph, %19
  %.07384 = phi i32 [ 0, %.lr.ph ], [ %29, %19 ]
    #dbg_value(i32 %.07384, !42, !DIExpression(), !91)
  %20 = mul nsw i32 %.07485, %6, !dbg !100
  %21 = add nsw i32 %20, %.07384, !dbg !101
  %22 = sext i32 %21 to i64, !dbg !102
  %23 = getelementptr inbounds i8, ptr %10, i64 %22, !dbg !102
  %24 = load i8, ptr %23, align 1, !dbg !102, !tbaa !103
  %25 = zext i8 %24 to i64, !dbg !104
  %26 = getelementptr inbounds nuw i32, ptr %1, i64 %25, !dbg !104
  %27 = load i32, ptr %26, align 4, !dbg !105, !tbaa !9
  %28 = add nsw i32 %27, 1, !dbg !106
  store i32 %28, ptr %26, align 4, !dbg !107, !tbaa !9
  %29 = add nsw i32 %.07384, 1, !dbg !108
    #dbg_value(i32 %29, !42, !DIExpression(), !91)
  %30 = icmp slt i32 %29, %6, !dbg !109
  br i1 %30, label %19, label %._crit_edge, !dbg !110, !llvm.loop !111

._crit_edge:                                      ; preds = %19
  br label %31, !dbg !110

31:                                               ; preds = %._crit_edge, %.preheader81
  %32 = add nsw i32 %.07485, 1, !dbg !114
    #dbg_value(i32 %32, !40, !DIExpression(), !78)
  %33 = icmp slt i32 %32, %8, !dbg !115
  br i1 %33, label %.preheader81, label %..preheader80_crit_edge, !dbg !95, !llvm.loop !116

..preheader79_crit_edge:                          ; preds = %34
  br label %.preheader79, !dbg !119

.preheader79:                                     ; preds = %..preheader79_crit_edge, %.preheader80
    #dbg_value(i32 1, !47, !DIExpression(), !120)
  br label %44, !dbg !121

34:                                               ; preds = %.lr.ph87, %34
  %.07286 = phi i32 [ 0, %.lr.ph87 ], [ %42, %34 ]
    #dbg_value(i32 %.07286, !45, !DIExpression(), !96)
  %35 = sext i32 %.07286 to i64, !dbg !122
  %36 = getelementptr inbounds i32, ptr %2, i64 %35, !dbg !122
  %37 = load i32, ptr %36, align 4, !dbg !122, !tbaa !9
  %38 = mul nsw i32 %37, 3, !dbg !124
  %39 = add nsw i32 %38, 1, !dbg !125
  %40 = sext i32 %.07286 to i64, !dbg !126
  %41 = getelementptr inbounds i32, ptr %2, i64 %40, !dbg !126
  store i32 %39, ptr %41, align 4, !dbg !127, !tbaa !9
  %42 = add nsw i32 %.07286, 1, !dbg !128
    #dbg_value(i32 %42, !45, !DIExpression(), !96)
  %43 = icmp slt i32 %42, %3, !dbg !129
  br i1 %43, label %34, label %..preheader79_crit_edge, !dbg !119, !llvm.loop !130

44:                                               ; preds = %.preheader79, %44
  %.07188 = phi i32 [ 1, %.preheader79 ], [ %53, %44 ]
    #dbg_value(i32 %.07188, !47, !DIExpression(), !120)
  %45 = sub nsw i32 %.07188, 1, !dbg !133
  %46 = sext i32 %45 to i64, !dbg !135
  %47 = getelementptr inbounds i32, ptr %1, i64 %46, !dbg !135
  %48 = load i32, ptr %47, align 4, !dbg !135, !tbaa !9
  %49 = sext i32 %.07188 to i64, !dbg !136
  %50 = getelementptr inbounds i32, ptr %1, i64 %49, !dbg !136
  %51 = load i32, ptr %50, align 4, !dbg !137, !tbaa !9
  %52 = add nsw i32 %51, %48, !dbg !138
  store i32 %52, ptr %50, align 4, !dbg !139, !tbaa !9
  %53 = add nsw i32 %.07188, 1, !dbg !140
    #dbg_value(i32 %53, !47, !DIExpression(), !120)
  %54 = icmp slt i32 %53, 256, !dbg !141
  br i1 %54, label %44, label %55, !dbg !142, !llvm.loop !143

55:                                               ; preds = %44
  %56 = sub nsw i32 %3, 1, !dbg !146
    #dbg_value(i32 %56, !49, !DIExpression(), !147)
  %57 = icmp sgt i32 %56, 0, !dbg !148
  br i1 %57, label %.lr.ph91, label %.preheader78, !dbg !150

.lr.ph91:                                         ; preds = %55
  br label %59, !dbg !150

..preheader78_crit_edge:                          ; preds = %59
  br label %.preheader78, !dbg !151

.preheader78:                                     ; preds = %..preheader78_crit_edge, %55
    #dbg_value(i32 0, !51, !DIExpression(), !152)
  %58 = icmp slt i32 0, %3, !dbg !153
  br i1 %58, label %.lr.ph93, label %.preheader77, !dbg !155

.lr.ph93:                                         ; preds = %.preheader78
  br label %71, !dbg !155

59:                                               ; preds = %.lr.ph91, %59
  %.07089 = phi i32 [ %56, %.lr.ph91 ], [ %68, %59 ]
    #dbg_value(i32 %.07089, !49, !DIExpression(), !147)
  %60 = sub nsw i32 %.07089, 1, !dbg !156
  %61 = sext i32 %60 to i64, !dbg !157
  %62 = getelementptr inbounds i32, ptr %2, i64 %61, !dbg !157
  %63 = load i32, ptr %62, align 4, !dbg !157, !tbaa !9
  %64 = sext i32 %.07089 to i64, !dbg !158
  %65 = getelementptr inbounds i32, ptr %2, i64 %64, !dbg !158
  %66 = load i32, ptr %65, align 4, !dbg !159, !tbaa !9
  %67 = sub nsw i32 %66, %63, !dbg !160
  store i32 %67, ptr %65, align 4, !dbg !161, !tbaa !9
  %68 = add nsw i32 %.07089, -1, !dbg !162
    #dbg_value(i32 %68, !49, !DIExpression(), !147)
  %69 = icmp sgt i32 %68, 0, !dbg !163
  br i1 %69, label %59, label %..preheader78_crit_edge, !dbg !151, !llvm.loop !164

..preheader77_crit_edge:                          ; preds = %71
  br label %.preheader77, !dbg !167

.preheader77:                                     ; preds = %..preheader77_crit_edge, %.preheader78
    #dbg_value(i32 0, !53, !DIExpression(), !168)
  %70 = icmp slt i32 0, %8, !dbg !169
  br i1 %70, label %.preheader76.lr.ph, label %.preheader, !dbg !170

.preheader76.lr.ph:                               ; preds = %.preheader77
  br label %.preheader76, !dbg !170

71:                                               ; preds = %.lr.ph93, %71
  %.06992 = phi i32 [ 0, %.lr.ph93 ], [ %81, %71 ]
    #dbg_value(i32 %.06992, !51, !DIExpression(), !152)
  %72 = sext i32 %.06992 to i64, !dbg !171
  %73 = getelementptr inbounds i32, ptr %2, i64 %72, !dbg !171
  %74 = load i32, ptr %73, align 4, !dbg !171, !tbaa !9
  %75 = and i32 %74, 255, !dbg !172
  %76 = sext i32 %75 to i64, !dbg !173
  %77 = getelementptr inbounds i32, ptr %1, i64 %76, !dbg !173
  %78 = load i32, ptr %77, align 4, !dbg !174, !tbaa !9
  %79 = sext i32 %.06992 to i64, !dbg !175
  %80 = getelementptr inbounds i32, ptr %2, i64 %79, !dbg !175
  store i32 %78, ptr %80, align 4, !dbg !176, !tbaa !9
  %81 = add nsw i32 %.06992, 2, !dbg !177
    #dbg_value(i32 %81, !51, !DIExpression(), !152)
  %82 = icmp slt i32 %81, %3, !dbg !178
  br i1 %82, label %71, label %..preheader77_crit_edge, !dbg !167, !llvm.loop !179

.preheader76:                                     ; preds = %.preheader76.lr.ph, %95
  %.06898 = phi i32 [ 0, %.preheader76.lr.ph ], [ %96, %95 ]
    #dbg_value(i32 %.06898, !53, !DIExpression(), !168)
    #dbg_value(i32 0, !59, !DIExpression(), !182)
    #dbg_value(i64 0, !55, !DIExpression(), !183)
  %83 = icmp slt i32 0, %6, !dbg !184
  br i1 %83, label %.lr.ph96, label %95, !dbg !186

.lr.ph96:                                         ; preds = %.preheader76
  br label %85, !dbg !186

..preheader_crit_edge:                            ; preds = %95
  br label %.preheader, !dbg !187

.preheader:                                       ; preds = %..preheader_crit_edge, %.preheader77
    #dbg_value(i32 0, !61, !DIExpression(), !188)
  %84 = icmp slt i32 0, %3, !dbg !189
  br i1 %84, label %.lr.ph100, label %.critedge, !dbg !191

.lr.ph100:                                        ; preds = %.preheader
  br label %98, !dbg !191

85:                                               ; preds = %.lr.ph96, %85
  %.06695 = phi i32 [ 0, %.lr.ph96 ], [ %93, %85 ]
  %.06794 = phi i64 [ 0, %.lr.ph96 ], [ %92, %85 ]
    #dbg_value(i32 %.06695, !59, !DIExpression(), !182)
    #dbg_value(i64 %.06794, !55, !DIExpression(), !183)
  %86 = mul nsw i32 %.06898, %6, !dbg !192
  %87 = add nsw i32 %86, %.06695, !dbg !193
  %88 = sext i32 %87 to i64, !dbg !194
  %89 = getelementptr inbounds i8, ptr %10, i64 %88, !dbg !194
  %90 = load i8, ptr %89, align 1, !dbg !194, !tbaa !103
  %91 = zext i8 %90 to i64, !dbg !194
  %92 = add nsw i64 %.06794, %91, !dbg !195
    #dbg_value(i64 %92, !55, !DIExpression(), !183)
  %93 = add nsw i32 %.06695, 1, !dbg !196
    #dbg_value(i32 %93, !59, !DIExpression(), !182)
  %94 = icmp slt i32 %93, %6, !dbg !197
  br i1 %94, label %85, label %._crit_edge97, !dbg !198, !llvm.loop !199

._crit_edge97:                                    ; preds = %85
  %split = phi i64 [ %92, %85 ]
  br label %95, !dbg !198

95:                                               ; preds = %._crit_edge97, %.preheader76
  %.067.lcssa = phi i64 [ %split, %._crit_edge97 ], [ 0, %.preheader76 ], !dbg !183
  call void @report(i64 noundef %.067.lcssa), !dbg !202
  %96 = add nsw i32 %.06898, 1, !dbg !203
    #dbg_value(i32 %96, !53, !DIExpression(), !168)
  %97 = icmp slt i32 %96, %8, !dbg !204
  br i1 %97, label %.preheader76, label %..preheader_crit_edge, !dbg !187, !llvm.loop !205

98:                                               ; preds = %.lr.ph100, %103
  %.099 = phi i32 [ 0, %.lr.ph100 ], [ %110, %103 ]
    #dbg_value(i32 %.099, !61, !DIExpression(), !188)
  %99 = sext i32 %.099 to i64, !dbg !208
  %100 = getelementptr inbounds i32, ptr %2, i64 %99, !dbg !208
  %101 = load i32, ptr %100, align 4, !dbg !208, !tbaa !9
  %102 = icmp ne i32 %101, 0, !dbg !209
  br i1 %102, label %103, label %..critedge_crit_edge101, !dbg !210

103:                                              ; preds = %98
  %104 = sext i32 %.099 to i64, !dbg !211
  %105 = getelementptr inbounds i32, ptr %2, i64 %104, !dbg !211
  %106 = load i32, ptr %105, align 4, !dbg !211, !tbaa !9
  %107 = sub nsw i32 0, %106, !dbg !212
  %108 = sext i32 %.099 to i64, !dbg !213
  %109 = getelementptr inbounds i32, ptr %2, i64 %108, !dbg !213
  store i32 %107, ptr %109, align 4, !dbg !214, !tbaa !9
  %110 = add nsw i32 %.099, 1, !dbg !215
    #dbg_value(i32 %110, !61, !DIExpression(), !188)
  %111 = icmp slt i32 %110, %3, !dbg !216
  br i1 %111, label %98, label %..critedge_crit_edge, !dbg !217, !llvm.loop !218

..critedge_crit_edge:                             ; preds = %103
  br label %.critedge, !dbg !217

..critedge_crit_edge101:                          ; preds = %98
  br label %.critedge, !dbg !210

.critedge:                                        ; preds = %..critedge_crit_edge101, %..critedge_crit_edge, %.preheader
  ret void, !dbg !221
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare !dbg !222 void @report(i64 noundef) #2

; Function Attrs: nounwind uwtable
define dso_local i64 @sum(ptr noundef %0, i32 noundef %1) #0 !dbg !225 {
    #dbg_value(ptr %0, !231, !DIExpression(), !236)
    #dbg_value(i32 %1, !232, !DIExpression(), !236)
    #dbg_value(i64 0, !233, !DIExpression(), !236)
    #dbg_value(i32 0, !234, !DIExpression(), !237)
  %3 = icmp slt i32 0, %1, !dbg !238
  br i1 %3, label %.lr.ph, label %12, !dbg !240

.lr.ph:                                           ; preds = %2
  br label %4, !dbg !240

4:                                                ; preds = %.lr.ph, %4
  %.08 = phi i32 [ 0, %.lr.ph ], [ %10, %4 ]
  %.067 = phi i64 [ 0, %.lr.ph ], [ %9, %4 ]
    #dbg_value(i32 %.08, !234, !DIExpression(), !237)
    #dbg_value(i64 %.067, !233, !DIExpression(), !236)
  %5 = sext i32 %.08 to i64, !dbg !241
  %6 = getelementptr inbounds i32, ptr %0, i64 %5, !dbg !241
  %7 = load i32, ptr %6, align 4, !dbg !241, !tbaa !9
  %8 = sext i32 %7 to i64, !dbg !241
  %9 = add nsw i64 %.067, %8, !dbg !242
    #dbg_value(i64 %9, !233, !DIExpression(), !236)
  %10 = add nsw i32 %.08, 1, !dbg !243
    #dbg_value(i32 %10, !234, !DIExpression(), !237)
  %11 = icmp slt i32 %10, %1, !dbg !244
  br i1 %11, label %4, label %._crit_edge, !dbg !245, !llvm.loop !246

._crit_edge:                                      ; preds = %4
  %split = phi i64 [ %9, %4 ]
  br label %12, !dbg !245

12:                                               ; preds = %._crit_edge, %2
  %.06.lcssa = phi i64 [ %split, %._crit_edge ], [ 0, %2 ], !dbg !236
  ret i64 %.06.lcssa, !dbg !249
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
!77 = !DILocation(line: 13, column: 3, scope: !39, atomGroup: 65, atomRank: 1)
!78 = !DILocation(line: 0, scope: !41)
!79 = !DILocation(line: 14, column: 21, scope: !44, atomGroup: 68, atomRank: 1)
!80 = !DILocation(line: 14, column: 3, scope: !41, atomGroup: 69, atomRank: 1)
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
!92 = !DILocation(line: 15, column: 23, scope: !93, atomGroup: 66, atomRank: 1)
!93 = distinct !DILexicalBlock(scope: !43, file: !1, line: 15, column: 5)
!94 = !DILocation(line: 15, column: 5, scope: !43, atomGroup: 67, atomRank: 1)
!95 = !DILocation(line: 14, column: 3, scope: !41, atomGroup: 12, atomRank: 1)
!96 = !DILocation(line: 0, scope: !46)
!97 = !DILocation(line: 16, column: 21, scope: !98, atomGroup: 70, atomRank: 1)
!98 = distinct !DILexicalBlock(scope: !46, file: !1, line: 16, column: 3)
!99 = !DILocation(line: 16, column: 3, scope: !46, atomGroup: 71, atomRank: 1)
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
!121 = !DILocation(line: 22, column: 3, scope: !48, atomGroup: 73, atomRank: 1)
!122 = !DILocation(line: 17, column: 14, scope: !123)
!123 = distinct !DILexicalBlock(scope: !98, file: !1, line: 16, column: 31)
!124 = !DILocation(line: 17, column: 21, scope: !123)
!125 = !DILocation(line: 17, column: 25, scope: !123, atomGroup: 24, atomRank: 2)
!126 = !DILocation(line: 17, column: 5, scope: !123)
!127 = !DILocation(line: 17, column: 12, scope: !123, atomGroup: 24, atomRank: 1)
!128 = !DILocation(line: 16, column: 27, scope: !98, atomGroup: 25, atomRank: 2)
!129 = !DILocation(line: 16, column: 21, scope: !98, atomGroup: 22, atomRank: 1)
!130 = distinct !{!130, !131, !132, !90}
!131 = !DILocation(line: 16, column: 3, scope: !46)
!132 = !DILocation(line: 21, column: 3, scope: !46)
!133 = !DILocation(line: 22, column: 55, scope: !134)
!134 = distinct !DILexicalBlock(scope: !48, file: !1, line: 22, column: 3)
!135 = !DILocation(line: 22, column: 46, scope: !134)
!136 = !DILocation(line: 22, column: 33, scope: !134)
!137 = !DILocation(line: 22, column: 43, scope: !134)
!138 = !DILocation(line: 22, column: 43, scope: !134, atomGroup: 30, atomRank: 2)
!139 = !DILocation(line: 22, column: 43, scope: !134, atomGroup: 30, atomRank: 1)
!140 = !DILocation(line: 22, column: 29, scope: !134, atomGroup: 31, atomRank: 2)
!141 = !DILocation(line: 22, column: 21, scope: !134, atomGroup: 28, atomRank: 1)
!142 = !DILocation(line: 22, column: 3, scope: !48, atomGroup: 29, atomRank: 1)
!143 = distinct !{!143, !144, !145, !90}
!144 = !DILocation(line: 22, column: 3, scope: !48)
!145 = !DILocation(line: 22, column: 58, scope: !48)
!146 = !DILocation(line: 23, column: 18, scope: !50, atomGroup: 33, atomRank: 2)
!147 = !DILocation(line: 0, scope: !50)
!148 = !DILocation(line: 23, column: 25, scope: !149, atomGroup: 74, atomRank: 1)
!149 = distinct !DILexicalBlock(scope: !50, file: !1, line: 23, column: 3)
!150 = !DILocation(line: 23, column: 3, scope: !50, atomGroup: 75, atomRank: 1)
!151 = !DILocation(line: 23, column: 3, scope: !50, atomGroup: 35, atomRank: 1)
!152 = !DILocation(line: 0, scope: !52)
!153 = !DILocation(line: 24, column: 21, scope: !154, atomGroup: 76, atomRank: 1)
!154 = distinct !DILexicalBlock(scope: !52, file: !1, line: 24, column: 3)
!155 = !DILocation(line: 24, column: 3, scope: !52, atomGroup: 77, atomRank: 1)
!156 = !DILocation(line: 23, column: 51, scope: !149)
!157 = !DILocation(line: 23, column: 45, scope: !149)
!158 = !DILocation(line: 23, column: 35, scope: !149)
!159 = !DILocation(line: 23, column: 42, scope: !149)
!160 = !DILocation(line: 23, column: 42, scope: !149, atomGroup: 36, atomRank: 2)
!161 = !DILocation(line: 23, column: 42, scope: !149, atomGroup: 36, atomRank: 1)
!162 = !DILocation(line: 23, column: 31, scope: !149, atomGroup: 37, atomRank: 2)
!163 = !DILocation(line: 23, column: 25, scope: !149, atomGroup: 34, atomRank: 1)
!164 = distinct !{!164, !165, !166, !90}
!165 = !DILocation(line: 23, column: 3, scope: !50)
!166 = !DILocation(line: 23, column: 54, scope: !50)
!167 = !DILocation(line: 24, column: 3, scope: !52, atomGroup: 41, atomRank: 1)
!168 = !DILocation(line: 0, scope: !54)
!169 = !DILocation(line: 25, column: 21, scope: !57, atomGroup: 80, atomRank: 1)
!170 = !DILocation(line: 25, column: 3, scope: !54, atomGroup: 81, atomRank: 1)
!171 = !DILocation(line: 24, column: 50, scope: !154)
!172 = !DILocation(line: 24, column: 57, scope: !154)
!173 = !DILocation(line: 24, column: 43, scope: !154)
!174 = !DILocation(line: 24, column: 43, scope: !154, atomGroup: 42, atomRank: 2)
!175 = !DILocation(line: 24, column: 34, scope: !154)
!176 = !DILocation(line: 24, column: 41, scope: !154, atomGroup: 42, atomRank: 1)
!177 = !DILocation(line: 24, column: 28, scope: !154, atomGroup: 43, atomRank: 2)
!178 = !DILocation(line: 24, column: 21, scope: !154, atomGroup: 40, atomRank: 1)
!179 = distinct !{!179, !180, !181, !90}
!180 = !DILocation(line: 24, column: 3, scope: !52)
!181 = !DILocation(line: 24, column: 62, scope: !52)
!182 = !DILocation(line: 0, scope: !60)
!183 = !DILocation(line: 0, scope: !56)
!184 = !DILocation(line: 27, column: 23, scope: !185, atomGroup: 78, atomRank: 1)
!185 = distinct !DILexicalBlock(scope: !60, file: !1, line: 27, column: 5)
!186 = !DILocation(line: 27, column: 5, scope: !60, atomGroup: 79, atomRank: 1)
!187 = !DILocation(line: 25, column: 3, scope: !54, atomGroup: 47, atomRank: 1)
!188 = !DILocation(line: 0, scope: !62)
!189 = !DILocation(line: 30, column: 21, scope: !190, atomGroup: 82, atomRank: 2)
!190 = distinct !DILexicalBlock(scope: !62, file: !1, line: 30, column: 3)
!191 = !DILocation(line: 30, column: 25, scope: !190, atomGroup: 82, atomRank: 1)
!192 = !DILocation(line: 27, column: 55, scope: !185)
!193 = !DILocation(line: 27, column: 63, scope: !185)
!194 = !DILocation(line: 27, column: 46, scope: !185)
!195 = !DILocation(line: 27, column: 43, scope: !185, atomGroup: 52, atomRank: 2)
!196 = !DILocation(line: 27, column: 33, scope: !185, atomGroup: 53, atomRank: 2)
!197 = !DILocation(line: 27, column: 23, scope: !185, atomGroup: 50, atomRank: 1)
!198 = !DILocation(line: 27, column: 5, scope: !60, atomGroup: 51, atomRank: 1)
!199 = distinct !{!199, !200, !201, !90}
!200 = !DILocation(line: 27, column: 5, scope: !60)
!201 = !DILocation(line: 27, column: 66, scope: !60)
!202 = !DILocation(line: 28, column: 5, scope: !56)
!203 = !DILocation(line: 25, column: 32, scope: !57, atomGroup: 55, atomRank: 2)
!204 = !DILocation(line: 25, column: 21, scope: !57, atomGroup: 46, atomRank: 1)
!205 = distinct !{!205, !206, !207, !90}
!206 = !DILocation(line: 25, column: 3, scope: !54)
!207 = !DILocation(line: 29, column: 3, scope: !54)
!208 = !DILocation(line: 30, column: 28, scope: !190)
!209 = !DILocation(line: 30, column: 35, scope: !190)
!210 = !DILocation(line: 30, column: 3, scope: !62, atomGroup: 59, atomRank: 1)
!211 = !DILocation(line: 30, column: 56, scope: !190)
!212 = !DILocation(line: 30, column: 55, scope: !190, atomGroup: 60, atomRank: 2)
!213 = !DILocation(line: 30, column: 46, scope: !190)
!214 = !DILocation(line: 30, column: 53, scope: !190, atomGroup: 60, atomRank: 1)
!215 = !DILocation(line: 30, column: 42, scope: !190, atomGroup: 61, atomRank: 2)
!216 = !DILocation(line: 30, column: 21, scope: !190, atomGroup: 58, atomRank: 2)
!217 = !DILocation(line: 30, column: 25, scope: !190, atomGroup: 58, atomRank: 1)
!218 = distinct !{!218, !219, !220, !90}
!219 = !DILocation(line: 30, column: 3, scope: !62)
!220 = !DILocation(line: 30, column: 61, scope: !62)
!221 = !DILocation(line: 31, column: 1, scope: !13, atomGroup: 63, atomRank: 1)
!222 = !DISubprogram(name: "report", scope: !1, file: !1, line: 8, type: !223, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!223 = !DISubroutineType(types: !224)
!224 = !{null, !58}
!225 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 33, type: !226, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !230, keyInstructions: true)
!226 = !DISubroutineType(types: !227)
!227 = !{!58, !228, !21}
!228 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !229, size: 64)
!229 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21)
!230 = !{!231, !232, !233, !234}
!231 = !DILocalVariable(name: "row", arg: 1, scope: !225, file: !1, line: 33, type: !228)
!232 = !DILocalVariable(name: "n", arg: 2, scope: !225, file: !1, line: 33, type: !21)
!233 = !DILocalVariable(name: "total", scope: !225, file: !1, line: 34, type: !58)
!234 = !DILocalVariable(name: "i", scope: !235, file: !1, line: 35, type: !21)
!235 = distinct !DILexicalBlock(scope: !225, file: !1, line: 35, column: 3)
!236 = !DILocation(line: 0, scope: !225)
!237 = !DILocation(line: 0, scope: !235)
!238 = !DILocation(line: 35, column: 21, scope: !239, atomGroup: 83, atomRank: 1)
!239 = distinct !DILexicalBlock(scope: !235, file: !1, line: 35, column: 3)
!240 = !DILocation(line: 35, column: 3, scope: !235, atomGroup: 84, atomRank: 1)
!241 = !DILocation(line: 35, column: 40, scope: !239)
!242 = !DILocation(line: 35, column: 37, scope: !239, atomGroup: 5, atomRank: 2)
!243 = !DILocation(line: 35, column: 27, scope: !239, atomGroup: 6, atomRank: 2)
!244 = !DILocation(line: 35, column: 21, scope: !239, atomGroup: 3, atomRank: 1)
!245 = !DILocation(line: 35, column: 3, scope: !235, atomGroup: 4, atomRank: 1)
!246 = distinct !{!246, !247, !248, !90}
!247 = !DILocation(line: 35, column: 3, scope: !235)
!248 = !DILocation(line: 35, column: 45, scope: !235)
!249 = !DILocation(line: 36, column: 3, scope: !225, atomGroup: 9, atomRank: 1)
