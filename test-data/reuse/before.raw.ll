; ModuleID = 'edit.c'
source_filename = "edit.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.Image = type { i32, i32, ptr }

; Function Attrs: nounwind uwtable
define dso_local void @process(ptr noundef %0, ptr noalias noundef %1, ptr noalias noundef %2, i32 noundef %3) #0 !dbg !13 {
  %5 = alloca ptr, align 8
  %6 = alloca ptr, align 8
  %7 = alloca ptr, align 8
  %8 = alloca i32, align 4
  %9 = alloca i32, align 4
  %10 = alloca i32, align 4
  %11 = alloca ptr, align 8
  %12 = alloca i32, align 4
  %13 = alloca i32, align 4
  %14 = alloca i32, align 4
  %15 = alloca i32, align 4
  %16 = alloca i32, align 4
  %17 = alloca i32, align 4
  %18 = alloca i32, align 4
  %19 = alloca i32, align 4
  %20 = alloca i32, align 4
  %21 = alloca i64, align 8
  %22 = alloca i32, align 4
  %23 = alloca i32, align 4
  store ptr %0, ptr %5, align 8, !tbaa !63
    #dbg_declare(ptr %5, !29, !DIExpression(), !66)
  store ptr %1, ptr %6, align 8, !tbaa !67
    #dbg_declare(ptr %6, !30, !DIExpression(), !69)
  store ptr %2, ptr %7, align 8, !tbaa !67
    #dbg_declare(ptr %7, !31, !DIExpression(), !70)
  store i32 %3, ptr %8, align 4, !tbaa !9
    #dbg_declare(ptr %8, !32, !DIExpression(), !71)
  call void @llvm.lifetime.start.p0(ptr %9) #3, !dbg !72
    #dbg_declare(ptr %9, !33, !DIExpression(), !73)
  %24 = load ptr, ptr %5, align 8, !dbg !74, !tbaa !63
  %25 = getelementptr inbounds nuw %struct.Image, ptr %24, i32 0, i32 0, !dbg !75
  %26 = load i32, ptr %25, align 8, !dbg !76, !tbaa !77
  store i32 %26, ptr %9, align 4, !dbg !80, !tbaa !9
  call void @llvm.lifetime.start.p0(ptr %10) #3, !dbg !72
    #dbg_declare(ptr %10, !34, !DIExpression(), !81)
  %27 = load ptr, ptr %5, align 8, !dbg !82, !tbaa !63
  %28 = getelementptr inbounds nuw %struct.Image, ptr %27, i32 0, i32 1, !dbg !83
  %29 = load i32, ptr %28, align 4, !dbg !84, !tbaa !85
  store i32 %29, ptr %10, align 4, !dbg !86, !tbaa !9
  call void @llvm.lifetime.start.p0(ptr %11) #3, !dbg !87
    #dbg_declare(ptr %11, !35, !DIExpression(), !88)
  %30 = load ptr, ptr %5, align 8, !dbg !89, !tbaa !63
  %31 = getelementptr inbounds nuw %struct.Image, ptr %30, i32 0, i32 2, !dbg !90
  %32 = load ptr, ptr %31, align 8, !dbg !91, !tbaa !92
  store ptr %32, ptr %11, align 8, !dbg !93, !tbaa !94
  call void @llvm.lifetime.start.p0(ptr %12) #3, !dbg !95
    #dbg_declare(ptr %12, !38, !DIExpression(), !96)
  store i32 0, ptr %12, align 4, !dbg !97, !tbaa !9
  br label %33, !dbg !95

33:                                               ; preds = %42, %4
  %34 = load i32, ptr %12, align 4, !dbg !98, !tbaa !9
  %35 = icmp slt i32 %34, 256, !dbg !100
  br i1 %35, label %37, label %36, !dbg !101

36:                                               ; preds = %33
  call void @llvm.lifetime.end.p0(ptr %12) #3, !dbg !102
  br label %45

37:                                               ; preds = %33
  %38 = load ptr, ptr %6, align 8, !dbg !103, !tbaa !67
  %39 = load i32, ptr %12, align 4, !dbg !104, !tbaa !9
  %40 = sext i32 %39 to i64, !dbg !103
  %41 = getelementptr inbounds i32, ptr %38, i64 %40, !dbg !103
  store i32 0, ptr %41, align 4, !dbg !105, !tbaa !9
  br label %42, !dbg !106

42:                                               ; preds = %37
  %43 = load i32, ptr %12, align 4, !dbg !107, !tbaa !9
  %44 = add nsw i32 %43, 1, !dbg !108
  store i32 %44, ptr %12, align 4, !dbg !109, !tbaa !9
  br label %33, !dbg !102, !llvm.loop !110

45:                                               ; preds = %36
  call void @llvm.lifetime.start.p0(ptr %13) #3, !dbg !114
    #dbg_declare(ptr %13, !40, !DIExpression(), !115)
  store i32 0, ptr %13, align 4, !dbg !116, !tbaa !9
  br label %46, !dbg !114

46:                                               ; preds = %76, %45
  %47 = load i32, ptr %13, align 4, !dbg !117, !tbaa !9
  %48 = load i32, ptr %10, align 4, !dbg !118, !tbaa !9
  %49 = icmp slt i32 %47, %48, !dbg !119
  br i1 %49, label %51, label %50, !dbg !120

50:                                               ; preds = %46
  store i32 5, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %13) #3, !dbg !121
  br label %79

51:                                               ; preds = %46
  call void @llvm.lifetime.start.p0(ptr %15) #3, !dbg !122
    #dbg_declare(ptr %15, !42, !DIExpression(), !123)
  store i32 0, ptr %15, align 4, !dbg !124, !tbaa !9
  br label %52, !dbg !122

52:                                               ; preds = %72, %51
  %53 = load i32, ptr %15, align 4, !dbg !125, !tbaa !9
  %54 = load i32, ptr %9, align 4, !dbg !127, !tbaa !9
  %55 = icmp slt i32 %53, %54, !dbg !128
  br i1 %55, label %57, label %56, !dbg !129

56:                                               ; preds = %52
  store i32 8, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %15) #3, !dbg !130
  br label %75

57:                                               ; preds = %52
  %58 = load ptr, ptr %6, align 8, !dbg !131, !tbaa !67
  %59 = load ptr, ptr %11, align 8, !dbg !132, !tbaa !94
  %60 = load i32, ptr %13, align 4, !dbg !133, !tbaa !9
  %61 = load i32, ptr %9, align 4, !dbg !134, !tbaa !9
  %62 = mul nsw i32 %60, %61, !dbg !135
  %63 = load i32, ptr %15, align 4, !dbg !136, !tbaa !9
  %64 = add nsw i32 %62, %63, !dbg !137
  %65 = sext i32 %64 to i64, !dbg !132
  %66 = getelementptr inbounds i8, ptr %59, i64 %65, !dbg !132
  %67 = load i8, ptr %66, align 1, !dbg !132, !tbaa !138
  %68 = zext i8 %67 to i64, !dbg !131
  %69 = getelementptr inbounds nuw i32, ptr %58, i64 %68, !dbg !131
  %70 = load i32, ptr %69, align 4, !dbg !139, !tbaa !9
  %71 = add nsw i32 %70, 1, !dbg !140
  store i32 %71, ptr %69, align 4, !dbg !141, !tbaa !9
  br label %72, !dbg !142

72:                                               ; preds = %57
  %73 = load i32, ptr %15, align 4, !dbg !143, !tbaa !9
  %74 = add nsw i32 %73, 1, !dbg !144
  store i32 %74, ptr %15, align 4, !dbg !145, !tbaa !9
  br label %52, !dbg !130, !llvm.loop !146

75:                                               ; preds = %56
  br label %76, !dbg !149

76:                                               ; preds = %75
  %77 = load i32, ptr %13, align 4, !dbg !150, !tbaa !9
  %78 = add nsw i32 %77, 1, !dbg !151
  store i32 %78, ptr %13, align 4, !dbg !152, !tbaa !9
  br label %46, !dbg !121, !llvm.loop !153

79:                                               ; preds = %50
  call void @llvm.lifetime.start.p0(ptr %16) #3, !dbg !156
    #dbg_declare(ptr %16, !45, !DIExpression(), !157)
  store i32 0, ptr %16, align 4, !dbg !158, !tbaa !9
  br label %80, !dbg !156

80:                                               ; preds = %97, %79
  %81 = load i32, ptr %16, align 4, !dbg !159, !tbaa !9
  %82 = load i32, ptr %8, align 4, !dbg !161, !tbaa !9
  %83 = icmp slt i32 %81, %82, !dbg !162
  br i1 %83, label %85, label %84, !dbg !163

84:                                               ; preds = %80
  store i32 11, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %16) #3, !dbg !164
  br label %100

85:                                               ; preds = %80
  %86 = load ptr, ptr %7, align 8, !dbg !165, !tbaa !67
  %87 = load i32, ptr %16, align 4, !dbg !167, !tbaa !9
  %88 = sext i32 %87 to i64, !dbg !165
  %89 = getelementptr inbounds i32, ptr %86, i64 %88, !dbg !165
  %90 = load i32, ptr %89, align 4, !dbg !165, !tbaa !9
  %91 = mul nsw i32 %90, 3, !dbg !168
  %92 = add nsw i32 %91, 1, !dbg !169
  %93 = load ptr, ptr %7, align 8, !dbg !170, !tbaa !67
  %94 = load i32, ptr %16, align 4, !dbg !171, !tbaa !9
  %95 = sext i32 %94 to i64, !dbg !170
  %96 = getelementptr inbounds i32, ptr %93, i64 %95, !dbg !170
  store i32 %92, ptr %96, align 4, !dbg !172, !tbaa !9
  br label %97, !dbg !173

97:                                               ; preds = %85
  %98 = load i32, ptr %16, align 4, !dbg !174, !tbaa !9
  %99 = add nsw i32 %98, 1, !dbg !175
  store i32 %99, ptr %16, align 4, !dbg !176, !tbaa !9
  br label %80, !dbg !164, !llvm.loop !177

100:                                              ; preds = %84
  call void @llvm.lifetime.start.p0(ptr %17) #3, !dbg !180
    #dbg_declare(ptr %17, !47, !DIExpression(), !181)
  store i32 1, ptr %17, align 4, !dbg !182, !tbaa !9
  br label %101, !dbg !180

101:                                              ; preds = %118, %100
  %102 = load i32, ptr %17, align 4, !dbg !183, !tbaa !9
  %103 = icmp slt i32 %102, 256, !dbg !185
  br i1 %103, label %105, label %104, !dbg !186

104:                                              ; preds = %101
  store i32 14, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %17) #3, !dbg !187
  br label %121

105:                                              ; preds = %101
  %106 = load ptr, ptr %6, align 8, !dbg !188, !tbaa !67
  %107 = load i32, ptr %17, align 4, !dbg !189, !tbaa !9
  %108 = sub nsw i32 %107, 1, !dbg !190
  %109 = sext i32 %108 to i64, !dbg !188
  %110 = getelementptr inbounds i32, ptr %106, i64 %109, !dbg !188
  %111 = load i32, ptr %110, align 4, !dbg !188, !tbaa !9
  %112 = load ptr, ptr %6, align 8, !dbg !191, !tbaa !67
  %113 = load i32, ptr %17, align 4, !dbg !192, !tbaa !9
  %114 = sext i32 %113 to i64, !dbg !191
  %115 = getelementptr inbounds i32, ptr %112, i64 %114, !dbg !191
  %116 = load i32, ptr %115, align 4, !dbg !193, !tbaa !9
  %117 = add nsw i32 %116, %111, !dbg !194
  store i32 %117, ptr %115, align 4, !dbg !195, !tbaa !9
  br label %118, !dbg !196

118:                                              ; preds = %105
  %119 = load i32, ptr %17, align 4, !dbg !197, !tbaa !9
  %120 = add nsw i32 %119, 1, !dbg !198
  store i32 %120, ptr %17, align 4, !dbg !199, !tbaa !9
  br label %101, !dbg !187, !llvm.loop !200

121:                                              ; preds = %104
  call void @llvm.lifetime.start.p0(ptr %18) #3, !dbg !203
    #dbg_declare(ptr %18, !49, !DIExpression(), !204)
  %122 = load i32, ptr %8, align 4, !dbg !205, !tbaa !9
  %123 = sub nsw i32 %122, 1, !dbg !206
  store i32 %123, ptr %18, align 4, !dbg !207, !tbaa !9
  br label %124, !dbg !203

124:                                              ; preds = %141, %121
  %125 = load i32, ptr %18, align 4, !dbg !208, !tbaa !9
  %126 = icmp sgt i32 %125, 0, !dbg !210
  br i1 %126, label %128, label %127, !dbg !211

127:                                              ; preds = %124
  store i32 17, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %18) #3, !dbg !212
  br label %144

128:                                              ; preds = %124
  %129 = load ptr, ptr %7, align 8, !dbg !213, !tbaa !67
  %130 = load i32, ptr %18, align 4, !dbg !214, !tbaa !9
  %131 = sub nsw i32 %130, 1, !dbg !215
  %132 = sext i32 %131 to i64, !dbg !213
  %133 = getelementptr inbounds i32, ptr %129, i64 %132, !dbg !213
  %134 = load i32, ptr %133, align 4, !dbg !213, !tbaa !9
  %135 = load ptr, ptr %7, align 8, !dbg !216, !tbaa !67
  %136 = load i32, ptr %18, align 4, !dbg !217, !tbaa !9
  %137 = sext i32 %136 to i64, !dbg !216
  %138 = getelementptr inbounds i32, ptr %135, i64 %137, !dbg !216
  %139 = load i32, ptr %138, align 4, !dbg !218, !tbaa !9
  %140 = sub nsw i32 %139, %134, !dbg !219
  store i32 %140, ptr %138, align 4, !dbg !220, !tbaa !9
  br label %141, !dbg !221

141:                                              ; preds = %128
  %142 = load i32, ptr %18, align 4, !dbg !222, !tbaa !9
  %143 = add nsw i32 %142, -1, !dbg !223
  store i32 %143, ptr %18, align 4, !dbg !224, !tbaa !9
  br label %124, !dbg !212, !llvm.loop !225

144:                                              ; preds = %127
  call void @llvm.lifetime.start.p0(ptr %19) #3, !dbg !228
    #dbg_declare(ptr %19, !51, !DIExpression(), !229)
  store i32 0, ptr %19, align 4, !dbg !230, !tbaa !9
  br label %145, !dbg !228

145:                                              ; preds = %165, %144
  %146 = load i32, ptr %19, align 4, !dbg !231, !tbaa !9
  %147 = load i32, ptr %8, align 4, !dbg !233, !tbaa !9
  %148 = icmp slt i32 %146, %147, !dbg !234
  br i1 %148, label %150, label %149, !dbg !235

149:                                              ; preds = %145
  store i32 20, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %19) #3, !dbg !236
  br label %168

150:                                              ; preds = %145
  %151 = load ptr, ptr %6, align 8, !dbg !237, !tbaa !67
  %152 = load ptr, ptr %7, align 8, !dbg !238, !tbaa !67
  %153 = load i32, ptr %19, align 4, !dbg !239, !tbaa !9
  %154 = sext i32 %153 to i64, !dbg !238
  %155 = getelementptr inbounds i32, ptr %152, i64 %154, !dbg !238
  %156 = load i32, ptr %155, align 4, !dbg !238, !tbaa !9
  %157 = and i32 %156, 255, !dbg !240
  %158 = sext i32 %157 to i64, !dbg !237
  %159 = getelementptr inbounds i32, ptr %151, i64 %158, !dbg !237
  %160 = load i32, ptr %159, align 4, !dbg !241, !tbaa !9
  %161 = load ptr, ptr %7, align 8, !dbg !242, !tbaa !67
  %162 = load i32, ptr %19, align 4, !dbg !243, !tbaa !9
  %163 = sext i32 %162 to i64, !dbg !242
  %164 = getelementptr inbounds i32, ptr %161, i64 %163, !dbg !242
  store i32 %160, ptr %164, align 4, !dbg !244, !tbaa !9
  br label %165, !dbg !245

165:                                              ; preds = %150
  %166 = load i32, ptr %19, align 4, !dbg !246, !tbaa !9
  %167 = add nsw i32 %166, 2, !dbg !247
  store i32 %167, ptr %19, align 4, !dbg !248, !tbaa !9
  br label %145, !dbg !236, !llvm.loop !249

168:                                              ; preds = %149
  call void @llvm.lifetime.start.p0(ptr %20) #3, !dbg !252
    #dbg_declare(ptr %20, !53, !DIExpression(), !253)
  store i32 0, ptr %20, align 4, !dbg !254, !tbaa !9
  br label %169, !dbg !252

169:                                              ; preds = %198, %168
  %170 = load i32, ptr %20, align 4, !dbg !255, !tbaa !9
  %171 = load i32, ptr %10, align 4, !dbg !256, !tbaa !9
  %172 = icmp slt i32 %170, %171, !dbg !257
  br i1 %172, label %174, label %173, !dbg !258

173:                                              ; preds = %169
  store i32 23, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %20) #3, !dbg !259
  br label %201

174:                                              ; preds = %169
  call void @llvm.lifetime.start.p0(ptr %21) #3, !dbg !260
    #dbg_declare(ptr %21, !55, !DIExpression(), !261)
  store i64 0, ptr %21, align 8, !dbg !262, !tbaa !263
  call void @llvm.lifetime.start.p0(ptr %22) #3, !dbg !265
    #dbg_declare(ptr %22, !59, !DIExpression(), !266)
  store i32 0, ptr %22, align 4, !dbg !267, !tbaa !9
  br label %175, !dbg !265

175:                                              ; preds = %193, %174
  %176 = load i32, ptr %22, align 4, !dbg !268, !tbaa !9
  %177 = load i32, ptr %9, align 4, !dbg !270, !tbaa !9
  %178 = icmp slt i32 %176, %177, !dbg !271
  br i1 %178, label %180, label %179, !dbg !272

179:                                              ; preds = %175
  store i32 26, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %22) #3, !dbg !273
  br label %196

180:                                              ; preds = %175
  %181 = load ptr, ptr %11, align 8, !dbg !274, !tbaa !94
  %182 = load i32, ptr %20, align 4, !dbg !275, !tbaa !9
  %183 = load i32, ptr %9, align 4, !dbg !276, !tbaa !9
  %184 = mul nsw i32 %182, %183, !dbg !277
  %185 = load i32, ptr %22, align 4, !dbg !278, !tbaa !9
  %186 = add nsw i32 %184, %185, !dbg !279
  %187 = sext i32 %186 to i64, !dbg !274
  %188 = getelementptr inbounds i8, ptr %181, i64 %187, !dbg !274
  %189 = load i8, ptr %188, align 1, !dbg !274, !tbaa !138
  %190 = zext i8 %189 to i64, !dbg !274
  %191 = load i64, ptr %21, align 8, !dbg !280, !tbaa !263
  %192 = add nsw i64 %191, %190, !dbg !281
  store i64 %192, ptr %21, align 8, !dbg !282, !tbaa !263
  br label %193, !dbg !283

193:                                              ; preds = %180
  %194 = load i32, ptr %22, align 4, !dbg !284, !tbaa !9
  %195 = add nsw i32 %194, 1, !dbg !285
  store i32 %195, ptr %22, align 4, !dbg !286, !tbaa !9
  br label %175, !dbg !273, !llvm.loop !287

196:                                              ; preds = %179
  %197 = load i64, ptr %21, align 8, !dbg !290, !tbaa !263
  call void @report(i64 noundef %197), !dbg !291
  call void @llvm.lifetime.end.p0(ptr %21) #3, !dbg !292
  br label %198, !dbg !293

198:                                              ; preds = %196
  %199 = load i32, ptr %20, align 4, !dbg !294, !tbaa !9
  %200 = add nsw i32 %199, 1, !dbg !295
  store i32 %200, ptr %20, align 4, !dbg !296, !tbaa !9
  br label %169, !dbg !259, !llvm.loop !297

201:                                              ; preds = %173
  call void @llvm.lifetime.start.p0(ptr %23) #3, !dbg !300
    #dbg_declare(ptr %23, !61, !DIExpression(), !301)
  store i32 0, ptr %23, align 4, !dbg !302, !tbaa !9
  br label %202, !dbg !300

202:                                              ; preds = %227, %201
  %203 = load i32, ptr %23, align 4, !dbg !303, !tbaa !9
  %204 = load i32, ptr %8, align 4, !dbg !305, !tbaa !9
  %205 = icmp slt i32 %203, %204, !dbg !306
  br i1 %205, label %206, label %213, !dbg !307

206:                                              ; preds = %202
  %207 = load ptr, ptr %7, align 8, !dbg !308, !tbaa !67
  %208 = load i32, ptr %23, align 4, !dbg !309, !tbaa !9
  %209 = sext i32 %208 to i64, !dbg !308
  %210 = getelementptr inbounds i32, ptr %207, i64 %209, !dbg !308
  %211 = load i32, ptr %210, align 4, !dbg !308, !tbaa !9
  %212 = icmp ne i32 %211, 0, !dbg !310
  br label %213

213:                                              ; preds = %206, %202
  %214 = phi i1 [ false, %202 ], [ %212, %206 ], !dbg !311
  br i1 %214, label %216, label %215, !dbg !312

215:                                              ; preds = %213
  store i32 29, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %23) #3, !dbg !313
  br label %230

216:                                              ; preds = %213
  %217 = load ptr, ptr %7, align 8, !dbg !314, !tbaa !67
  %218 = load i32, ptr %23, align 4, !dbg !315, !tbaa !9
  %219 = sext i32 %218 to i64, !dbg !314
  %220 = getelementptr inbounds i32, ptr %217, i64 %219, !dbg !314
  %221 = load i32, ptr %220, align 4, !dbg !314, !tbaa !9
  %222 = sub nsw i32 0, %221, !dbg !316
  %223 = load ptr, ptr %7, align 8, !dbg !317, !tbaa !67
  %224 = load i32, ptr %23, align 4, !dbg !318, !tbaa !9
  %225 = sext i32 %224 to i64, !dbg !317
  %226 = getelementptr inbounds i32, ptr %223, i64 %225, !dbg !317
  store i32 %222, ptr %226, align 4, !dbg !319, !tbaa !9
  br label %227, !dbg !320

227:                                              ; preds = %216
  %228 = load i32, ptr %23, align 4, !dbg !321, !tbaa !9
  %229 = add nsw i32 %228, 1, !dbg !322
  store i32 %229, ptr %23, align 4, !dbg !323, !tbaa !9
  br label %202, !dbg !313, !llvm.loop !324

230:                                              ; preds = %215
  call void @llvm.lifetime.end.p0(ptr %11) #3, !dbg !327
  call void @llvm.lifetime.end.p0(ptr %10) #3, !dbg !327
  call void @llvm.lifetime.end.p0(ptr %9) #3, !dbg !327
  ret void, !dbg !328
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare !dbg !329 void @report(i64 noundef) #2

; Function Attrs: nounwind uwtable
define dso_local i64 @sum(ptr noundef %0, i32 noundef %1) #0 !dbg !332 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca i64, align 8
  %6 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !67
    #dbg_declare(ptr %3, !338, !DIExpression(), !343)
  store i32 %1, ptr %4, align 4, !tbaa !9
    #dbg_declare(ptr %4, !339, !DIExpression(), !344)
  call void @llvm.lifetime.start.p0(ptr %5) #3, !dbg !345
    #dbg_declare(ptr %5, !340, !DIExpression(), !346)
  store i64 0, ptr %5, align 8, !dbg !347, !tbaa !263
  call void @llvm.lifetime.start.p0(ptr %6) #3, !dbg !348
    #dbg_declare(ptr %6, !341, !DIExpression(), !349)
  store i32 0, ptr %6, align 4, !dbg !350, !tbaa !9
  br label %7, !dbg !348

7:                                                ; preds = %21, %2
  %8 = load i32, ptr %6, align 4, !dbg !351, !tbaa !9
  %9 = load i32, ptr %4, align 4, !dbg !353, !tbaa !9
  %10 = icmp slt i32 %8, %9, !dbg !354
  br i1 %10, label %12, label %11, !dbg !355

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #3, !dbg !356
  br label %24

12:                                               ; preds = %7
  %13 = load ptr, ptr %3, align 8, !dbg !357, !tbaa !67
  %14 = load i32, ptr %6, align 4, !dbg !358, !tbaa !9
  %15 = sext i32 %14 to i64, !dbg !357
  %16 = getelementptr inbounds i32, ptr %13, i64 %15, !dbg !357
  %17 = load i32, ptr %16, align 4, !dbg !357, !tbaa !9
  %18 = sext i32 %17 to i64, !dbg !357
  %19 = load i64, ptr %5, align 8, !dbg !359, !tbaa !263
  %20 = add nsw i64 %19, %18, !dbg !360
  store i64 %20, ptr %5, align 8, !dbg !361, !tbaa !263
  br label %21, !dbg !362

21:                                               ; preds = %12
  %22 = load i32, ptr %6, align 4, !dbg !363, !tbaa !9
  %23 = add nsw i32 %22, 1, !dbg !364
  store i32 %23, ptr %6, align 4, !dbg !365, !tbaa !9
  br label %7, !dbg !356, !llvm.loop !366

24:                                               ; preds = %11
  %25 = load i64, ptr %5, align 8, !dbg !369, !tbaa !263
  call void @llvm.lifetime.end.p0(ptr %5) #3, !dbg !370
  ret i64 %25, !dbg !371
}

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { nounwind }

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
!63 = !{!64, !64, i64 0}
!64 = !{!"p1 _ZTS5Image", !65, i64 0}
!65 = !{!"any pointer", !11, i64 0}
!66 = !DILocation(line: 10, column: 34, scope: !13)
!67 = !{!68, !68, i64 0}
!68 = !{!"p1 int", !65, i64 0}
!69 = !DILocation(line: 10, column: 55, scope: !13)
!70 = !DILocation(line: 10, column: 77, scope: !13)
!71 = !DILocation(line: 10, column: 86, scope: !13)
!72 = !DILocation(line: 11, column: 3, scope: !13)
!73 = !DILocation(line: 11, column: 7, scope: !13)
!74 = !DILocation(line: 11, column: 15, scope: !13)
!75 = !DILocation(line: 11, column: 22, scope: !13)
!76 = !DILocation(line: 11, column: 22, scope: !13, atomGroup: 1, atomRank: 2)
!77 = !{!78, !10, i64 0}
!78 = !{!"Image", !10, i64 0, !10, i64 4, !79, i64 8}
!79 = !{!"p1 omnipotent char", !65, i64 0}
!80 = !DILocation(line: 11, column: 7, scope: !13, atomGroup: 1, atomRank: 1)
!81 = !DILocation(line: 11, column: 29, scope: !13)
!82 = !DILocation(line: 11, column: 38, scope: !13)
!83 = !DILocation(line: 11, column: 45, scope: !13)
!84 = !DILocation(line: 11, column: 45, scope: !13, atomGroup: 2, atomRank: 2)
!85 = !{!78, !10, i64 4}
!86 = !DILocation(line: 11, column: 29, scope: !13, atomGroup: 2, atomRank: 1)
!87 = !DILocation(line: 12, column: 3, scope: !13)
!88 = !DILocation(line: 12, column: 24, scope: !13)
!89 = !DILocation(line: 12, column: 33, scope: !13)
!90 = !DILocation(line: 12, column: 40, scope: !13)
!91 = !DILocation(line: 12, column: 40, scope: !13, atomGroup: 3, atomRank: 2)
!92 = !{!78, !79, i64 8}
!93 = !DILocation(line: 12, column: 24, scope: !13, atomGroup: 3, atomRank: 1)
!94 = !{!79, !79, i64 0}
!95 = !DILocation(line: 13, column: 8, scope: !39)
!96 = !DILocation(line: 13, column: 12, scope: !39)
!97 = !DILocation(line: 13, column: 12, scope: !39, atomGroup: 4, atomRank: 1)
!98 = !DILocation(line: 13, column: 19, scope: !99)
!99 = distinct !DILexicalBlock(scope: !39, file: !1, line: 13, column: 3)
!100 = !DILocation(line: 13, column: 21, scope: !99, atomGroup: 5, atomRank: 1)
!101 = !DILocation(line: 13, column: 3, scope: !39, atomGroup: 6, atomRank: 1)
!102 = !DILocation(line: 13, column: 3, scope: !99)
!103 = !DILocation(line: 13, column: 33, scope: !99)
!104 = !DILocation(line: 13, column: 40, scope: !99)
!105 = !DILocation(line: 13, column: 43, scope: !99, atomGroup: 7, atomRank: 1)
!106 = !DILocation(line: 13, column: 33, scope: !99, atomGroup: 9, atomRank: 1)
!107 = !DILocation(line: 13, column: 29, scope: !99)
!108 = !DILocation(line: 13, column: 29, scope: !99, atomGroup: 8, atomRank: 2)
!109 = !DILocation(line: 13, column: 29, scope: !99, atomGroup: 8, atomRank: 1)
!110 = distinct !{!110, !111, !112, !113}
!111 = !DILocation(line: 13, column: 3, scope: !39)
!112 = !DILocation(line: 13, column: 45, scope: !39)
!113 = !{!"llvm.loop.mustprogress"}
!114 = !DILocation(line: 14, column: 8, scope: !41)
!115 = !DILocation(line: 14, column: 12, scope: !41)
!116 = !DILocation(line: 14, column: 12, scope: !41, atomGroup: 10, atomRank: 1)
!117 = !DILocation(line: 14, column: 19, scope: !44)
!118 = !DILocation(line: 14, column: 23, scope: !44)
!119 = !DILocation(line: 14, column: 21, scope: !44, atomGroup: 11, atomRank: 1)
!120 = !DILocation(line: 14, column: 3, scope: !41, atomGroup: 12, atomRank: 1)
!121 = !DILocation(line: 14, column: 3, scope: !44)
!122 = !DILocation(line: 15, column: 10, scope: !43)
!123 = !DILocation(line: 15, column: 14, scope: !43)
!124 = !DILocation(line: 15, column: 14, scope: !43, atomGroup: 13, atomRank: 1)
!125 = !DILocation(line: 15, column: 21, scope: !126)
!126 = distinct !DILexicalBlock(scope: !43, file: !1, line: 15, column: 5)
!127 = !DILocation(line: 15, column: 25, scope: !126)
!128 = !DILocation(line: 15, column: 23, scope: !126, atomGroup: 14, atomRank: 1)
!129 = !DILocation(line: 15, column: 5, scope: !43, atomGroup: 15, atomRank: 1)
!130 = !DILocation(line: 15, column: 5, scope: !126)
!131 = !DILocation(line: 15, column: 37, scope: !126)
!132 = !DILocation(line: 15, column: 44, scope: !126)
!133 = !DILocation(line: 15, column: 51, scope: !126)
!134 = !DILocation(line: 15, column: 55, scope: !126)
!135 = !DILocation(line: 15, column: 53, scope: !126)
!136 = !DILocation(line: 15, column: 63, scope: !126)
!137 = !DILocation(line: 15, column: 61, scope: !126)
!138 = !{!11, !11, i64 0}
!139 = !DILocation(line: 15, column: 66, scope: !126)
!140 = !DILocation(line: 15, column: 66, scope: !126, atomGroup: 16, atomRank: 2)
!141 = !DILocation(line: 15, column: 66, scope: !126, atomGroup: 16, atomRank: 1)
!142 = !DILocation(line: 15, column: 37, scope: !126, atomGroup: 18, atomRank: 1)
!143 = !DILocation(line: 15, column: 33, scope: !126)
!144 = !DILocation(line: 15, column: 33, scope: !126, atomGroup: 17, atomRank: 2)
!145 = !DILocation(line: 15, column: 33, scope: !126, atomGroup: 17, atomRank: 1)
!146 = distinct !{!146, !147, !148, !113}
!147 = !DILocation(line: 15, column: 5, scope: !43)
!148 = !DILocation(line: 15, column: 66, scope: !43)
!149 = !DILocation(line: 15, column: 66, scope: !43, atomGroup: 20, atomRank: 1)
!150 = !DILocation(line: 14, column: 32, scope: !44)
!151 = !DILocation(line: 14, column: 32, scope: !44, atomGroup: 19, atomRank: 2)
!152 = !DILocation(line: 14, column: 32, scope: !44, atomGroup: 19, atomRank: 1)
!153 = distinct !{!153, !154, !155, !113}
!154 = !DILocation(line: 14, column: 3, scope: !41)
!155 = !DILocation(line: 15, column: 66, scope: !41)
!156 = !DILocation(line: 16, column: 8, scope: !46)
!157 = !DILocation(line: 16, column: 12, scope: !46)
!158 = !DILocation(line: 16, column: 12, scope: !46, atomGroup: 21, atomRank: 1)
!159 = !DILocation(line: 16, column: 19, scope: !160)
!160 = distinct !DILexicalBlock(scope: !46, file: !1, line: 16, column: 3)
!161 = !DILocation(line: 16, column: 23, scope: !160)
!162 = !DILocation(line: 16, column: 21, scope: !160, atomGroup: 22, atomRank: 1)
!163 = !DILocation(line: 16, column: 3, scope: !46, atomGroup: 23, atomRank: 1)
!164 = !DILocation(line: 16, column: 3, scope: !160)
!165 = !DILocation(line: 17, column: 14, scope: !166)
!166 = distinct !DILexicalBlock(scope: !160, file: !1, line: 16, column: 31)
!167 = !DILocation(line: 17, column: 18, scope: !166)
!168 = !DILocation(line: 17, column: 21, scope: !166)
!169 = !DILocation(line: 17, column: 25, scope: !166, atomGroup: 24, atomRank: 2)
!170 = !DILocation(line: 17, column: 5, scope: !166)
!171 = !DILocation(line: 17, column: 9, scope: !166)
!172 = !DILocation(line: 17, column: 12, scope: !166, atomGroup: 24, atomRank: 1)
!173 = !DILocation(line: 21, column: 3, scope: !166, atomGroup: 26, atomRank: 1)
!174 = !DILocation(line: 16, column: 27, scope: !160)
!175 = !DILocation(line: 16, column: 27, scope: !160, atomGroup: 25, atomRank: 2)
!176 = !DILocation(line: 16, column: 27, scope: !160, atomGroup: 25, atomRank: 1)
!177 = distinct !{!177, !178, !179, !113}
!178 = !DILocation(line: 16, column: 3, scope: !46)
!179 = !DILocation(line: 21, column: 3, scope: !46)
!180 = !DILocation(line: 22, column: 8, scope: !48)
!181 = !DILocation(line: 22, column: 12, scope: !48)
!182 = !DILocation(line: 22, column: 12, scope: !48, atomGroup: 27, atomRank: 1)
!183 = !DILocation(line: 22, column: 19, scope: !184)
!184 = distinct !DILexicalBlock(scope: !48, file: !1, line: 22, column: 3)
!185 = !DILocation(line: 22, column: 21, scope: !184, atomGroup: 28, atomRank: 1)
!186 = !DILocation(line: 22, column: 3, scope: !48, atomGroup: 29, atomRank: 1)
!187 = !DILocation(line: 22, column: 3, scope: !184)
!188 = !DILocation(line: 22, column: 46, scope: !184)
!189 = !DILocation(line: 22, column: 53, scope: !184)
!190 = !DILocation(line: 22, column: 55, scope: !184)
!191 = !DILocation(line: 22, column: 33, scope: !184)
!192 = !DILocation(line: 22, column: 40, scope: !184)
!193 = !DILocation(line: 22, column: 43, scope: !184)
!194 = !DILocation(line: 22, column: 43, scope: !184, atomGroup: 30, atomRank: 2)
!195 = !DILocation(line: 22, column: 43, scope: !184, atomGroup: 30, atomRank: 1)
!196 = !DILocation(line: 22, column: 33, scope: !184, atomGroup: 32, atomRank: 1)
!197 = !DILocation(line: 22, column: 29, scope: !184)
!198 = !DILocation(line: 22, column: 29, scope: !184, atomGroup: 31, atomRank: 2)
!199 = !DILocation(line: 22, column: 29, scope: !184, atomGroup: 31, atomRank: 1)
!200 = distinct !{!200, !201, !202, !113}
!201 = !DILocation(line: 22, column: 3, scope: !48)
!202 = !DILocation(line: 22, column: 58, scope: !48)
!203 = !DILocation(line: 23, column: 8, scope: !50)
!204 = !DILocation(line: 23, column: 12, scope: !50)
!205 = !DILocation(line: 23, column: 16, scope: !50)
!206 = !DILocation(line: 23, column: 18, scope: !50, atomGroup: 33, atomRank: 2)
!207 = !DILocation(line: 23, column: 12, scope: !50, atomGroup: 33, atomRank: 1)
!208 = !DILocation(line: 23, column: 23, scope: !209)
!209 = distinct !DILexicalBlock(scope: !50, file: !1, line: 23, column: 3)
!210 = !DILocation(line: 23, column: 25, scope: !209, atomGroup: 34, atomRank: 1)
!211 = !DILocation(line: 23, column: 3, scope: !50, atomGroup: 35, atomRank: 1)
!212 = !DILocation(line: 23, column: 3, scope: !209)
!213 = !DILocation(line: 23, column: 45, scope: !209)
!214 = !DILocation(line: 23, column: 49, scope: !209)
!215 = !DILocation(line: 23, column: 51, scope: !209)
!216 = !DILocation(line: 23, column: 35, scope: !209)
!217 = !DILocation(line: 23, column: 39, scope: !209)
!218 = !DILocation(line: 23, column: 42, scope: !209)
!219 = !DILocation(line: 23, column: 42, scope: !209, atomGroup: 36, atomRank: 2)
!220 = !DILocation(line: 23, column: 42, scope: !209, atomGroup: 36, atomRank: 1)
!221 = !DILocation(line: 23, column: 35, scope: !209, atomGroup: 38, atomRank: 1)
!222 = !DILocation(line: 23, column: 31, scope: !209)
!223 = !DILocation(line: 23, column: 31, scope: !209, atomGroup: 37, atomRank: 2)
!224 = !DILocation(line: 23, column: 31, scope: !209, atomGroup: 37, atomRank: 1)
!225 = distinct !{!225, !226, !227, !113}
!226 = !DILocation(line: 23, column: 3, scope: !50)
!227 = !DILocation(line: 23, column: 54, scope: !50)
!228 = !DILocation(line: 24, column: 8, scope: !52)
!229 = !DILocation(line: 24, column: 12, scope: !52)
!230 = !DILocation(line: 24, column: 12, scope: !52, atomGroup: 39, atomRank: 1)
!231 = !DILocation(line: 24, column: 19, scope: !232)
!232 = distinct !DILexicalBlock(scope: !52, file: !1, line: 24, column: 3)
!233 = !DILocation(line: 24, column: 23, scope: !232)
!234 = !DILocation(line: 24, column: 21, scope: !232, atomGroup: 40, atomRank: 1)
!235 = !DILocation(line: 24, column: 3, scope: !52, atomGroup: 41, atomRank: 1)
!236 = !DILocation(line: 24, column: 3, scope: !232)
!237 = !DILocation(line: 24, column: 43, scope: !232)
!238 = !DILocation(line: 24, column: 50, scope: !232)
!239 = !DILocation(line: 24, column: 54, scope: !232)
!240 = !DILocation(line: 24, column: 57, scope: !232)
!241 = !DILocation(line: 24, column: 43, scope: !232, atomGroup: 42, atomRank: 2)
!242 = !DILocation(line: 24, column: 34, scope: !232)
!243 = !DILocation(line: 24, column: 38, scope: !232)
!244 = !DILocation(line: 24, column: 41, scope: !232, atomGroup: 42, atomRank: 1)
!245 = !DILocation(line: 24, column: 34, scope: !232, atomGroup: 44, atomRank: 1)
!246 = !DILocation(line: 24, column: 28, scope: !232)
!247 = !DILocation(line: 24, column: 28, scope: !232, atomGroup: 43, atomRank: 2)
!248 = !DILocation(line: 24, column: 28, scope: !232, atomGroup: 43, atomRank: 1)
!249 = distinct !{!249, !250, !251, !113}
!250 = !DILocation(line: 24, column: 3, scope: !52)
!251 = !DILocation(line: 24, column: 62, scope: !52)
!252 = !DILocation(line: 25, column: 8, scope: !54)
!253 = !DILocation(line: 25, column: 12, scope: !54)
!254 = !DILocation(line: 25, column: 12, scope: !54, atomGroup: 45, atomRank: 1)
!255 = !DILocation(line: 25, column: 19, scope: !57)
!256 = !DILocation(line: 25, column: 23, scope: !57)
!257 = !DILocation(line: 25, column: 21, scope: !57, atomGroup: 46, atomRank: 1)
!258 = !DILocation(line: 25, column: 3, scope: !54, atomGroup: 47, atomRank: 1)
!259 = !DILocation(line: 25, column: 3, scope: !57)
!260 = !DILocation(line: 26, column: 5, scope: !56)
!261 = !DILocation(line: 26, column: 10, scope: !56)
!262 = !DILocation(line: 26, column: 10, scope: !56, atomGroup: 48, atomRank: 1)
!263 = !{!264, !264, i64 0}
!264 = !{!"long", !11, i64 0}
!265 = !DILocation(line: 27, column: 10, scope: !60)
!266 = !DILocation(line: 27, column: 14, scope: !60)
!267 = !DILocation(line: 27, column: 14, scope: !60, atomGroup: 49, atomRank: 1)
!268 = !DILocation(line: 27, column: 21, scope: !269)
!269 = distinct !DILexicalBlock(scope: !60, file: !1, line: 27, column: 5)
!270 = !DILocation(line: 27, column: 25, scope: !269)
!271 = !DILocation(line: 27, column: 23, scope: !269, atomGroup: 50, atomRank: 1)
!272 = !DILocation(line: 27, column: 5, scope: !60, atomGroup: 51, atomRank: 1)
!273 = !DILocation(line: 27, column: 5, scope: !269)
!274 = !DILocation(line: 27, column: 46, scope: !269)
!275 = !DILocation(line: 27, column: 53, scope: !269)
!276 = !DILocation(line: 27, column: 57, scope: !269)
!277 = !DILocation(line: 27, column: 55, scope: !269)
!278 = !DILocation(line: 27, column: 65, scope: !269)
!279 = !DILocation(line: 27, column: 63, scope: !269)
!280 = !DILocation(line: 27, column: 43, scope: !269)
!281 = !DILocation(line: 27, column: 43, scope: !269, atomGroup: 52, atomRank: 2)
!282 = !DILocation(line: 27, column: 43, scope: !269, atomGroup: 52, atomRank: 1)
!283 = !DILocation(line: 27, column: 37, scope: !269, atomGroup: 54, atomRank: 1)
!284 = !DILocation(line: 27, column: 33, scope: !269)
!285 = !DILocation(line: 27, column: 33, scope: !269, atomGroup: 53, atomRank: 2)
!286 = !DILocation(line: 27, column: 33, scope: !269, atomGroup: 53, atomRank: 1)
!287 = distinct !{!287, !288, !289, !113}
!288 = !DILocation(line: 27, column: 5, scope: !60)
!289 = !DILocation(line: 27, column: 66, scope: !60)
!290 = !DILocation(line: 28, column: 12, scope: !56)
!291 = !DILocation(line: 28, column: 5, scope: !56)
!292 = !DILocation(line: 29, column: 3, scope: !57)
!293 = !DILocation(line: 29, column: 3, scope: !56, atomGroup: 56, atomRank: 1)
!294 = !DILocation(line: 25, column: 32, scope: !57)
!295 = !DILocation(line: 25, column: 32, scope: !57, atomGroup: 55, atomRank: 2)
!296 = !DILocation(line: 25, column: 32, scope: !57, atomGroup: 55, atomRank: 1)
!297 = distinct !{!297, !298, !299, !113}
!298 = !DILocation(line: 25, column: 3, scope: !54)
!299 = !DILocation(line: 29, column: 3, scope: !54)
!300 = !DILocation(line: 30, column: 8, scope: !62)
!301 = !DILocation(line: 30, column: 12, scope: !62)
!302 = !DILocation(line: 30, column: 12, scope: !62, atomGroup: 57, atomRank: 1)
!303 = !DILocation(line: 30, column: 19, scope: !304)
!304 = distinct !DILexicalBlock(scope: !62, file: !1, line: 30, column: 3)
!305 = !DILocation(line: 30, column: 23, scope: !304)
!306 = !DILocation(line: 30, column: 21, scope: !304, atomGroup: 58, atomRank: 2)
!307 = !DILocation(line: 30, column: 25, scope: !304, atomGroup: 58, atomRank: 1)
!308 = !DILocation(line: 30, column: 28, scope: !304)
!309 = !DILocation(line: 30, column: 32, scope: !304)
!310 = !DILocation(line: 30, column: 35, scope: !304)
!311 = !DILocation(line: 0, scope: !304)
!312 = !DILocation(line: 30, column: 3, scope: !62, atomGroup: 59, atomRank: 1)
!313 = !DILocation(line: 30, column: 3, scope: !304)
!314 = !DILocation(line: 30, column: 56, scope: !304)
!315 = !DILocation(line: 30, column: 60, scope: !304)
!316 = !DILocation(line: 30, column: 55, scope: !304, atomGroup: 60, atomRank: 2)
!317 = !DILocation(line: 30, column: 46, scope: !304)
!318 = !DILocation(line: 30, column: 50, scope: !304)
!319 = !DILocation(line: 30, column: 53, scope: !304, atomGroup: 60, atomRank: 1)
!320 = !DILocation(line: 30, column: 46, scope: !304, atomGroup: 62, atomRank: 1)
!321 = !DILocation(line: 30, column: 42, scope: !304)
!322 = !DILocation(line: 30, column: 42, scope: !304, atomGroup: 61, atomRank: 2)
!323 = !DILocation(line: 30, column: 42, scope: !304, atomGroup: 61, atomRank: 1)
!324 = distinct !{!324, !325, !326, !113}
!325 = !DILocation(line: 30, column: 3, scope: !62)
!326 = !DILocation(line: 30, column: 61, scope: !62)
!327 = !DILocation(line: 31, column: 1, scope: !13)
!328 = !DILocation(line: 31, column: 1, scope: !13, atomGroup: 63, atomRank: 1)
!329 = !DISubprogram(name: "report", scope: !1, file: !1, line: 8, type: !330, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!330 = !DISubroutineType(types: !331)
!331 = !{null, !58}
!332 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 33, type: !333, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !337, keyInstructions: true)
!333 = !DISubroutineType(types: !334)
!334 = !{!58, !335, !21}
!335 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !336, size: 64)
!336 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21)
!337 = !{!338, !339, !340, !341}
!338 = !DILocalVariable(name: "row", arg: 1, scope: !332, file: !1, line: 33, type: !335)
!339 = !DILocalVariable(name: "n", arg: 2, scope: !332, file: !1, line: 33, type: !21)
!340 = !DILocalVariable(name: "total", scope: !332, file: !1, line: 34, type: !58)
!341 = !DILocalVariable(name: "i", scope: !342, file: !1, line: 35, type: !21)
!342 = distinct !DILexicalBlock(scope: !332, file: !1, line: 35, column: 3)
!343 = !DILocation(line: 33, column: 21, scope: !332)
!344 = !DILocation(line: 33, column: 30, scope: !332)
!345 = !DILocation(line: 34, column: 3, scope: !332)
!346 = !DILocation(line: 34, column: 8, scope: !332)
!347 = !DILocation(line: 34, column: 8, scope: !332, atomGroup: 1, atomRank: 1)
!348 = !DILocation(line: 35, column: 8, scope: !342)
!349 = !DILocation(line: 35, column: 12, scope: !342)
!350 = !DILocation(line: 35, column: 12, scope: !342, atomGroup: 2, atomRank: 1)
!351 = !DILocation(line: 35, column: 19, scope: !352)
!352 = distinct !DILexicalBlock(scope: !342, file: !1, line: 35, column: 3)
!353 = !DILocation(line: 35, column: 23, scope: !352)
!354 = !DILocation(line: 35, column: 21, scope: !352, atomGroup: 3, atomRank: 1)
!355 = !DILocation(line: 35, column: 3, scope: !342, atomGroup: 4, atomRank: 1)
!356 = !DILocation(line: 35, column: 3, scope: !352)
!357 = !DILocation(line: 35, column: 40, scope: !352)
!358 = !DILocation(line: 35, column: 44, scope: !352)
!359 = !DILocation(line: 35, column: 37, scope: !352)
!360 = !DILocation(line: 35, column: 37, scope: !352, atomGroup: 5, atomRank: 2)
!361 = !DILocation(line: 35, column: 37, scope: !352, atomGroup: 5, atomRank: 1)
!362 = !DILocation(line: 35, column: 31, scope: !352, atomGroup: 7, atomRank: 1)
!363 = !DILocation(line: 35, column: 27, scope: !352)
!364 = !DILocation(line: 35, column: 27, scope: !352, atomGroup: 6, atomRank: 2)
!365 = !DILocation(line: 35, column: 27, scope: !352, atomGroup: 6, atomRank: 1)
!366 = distinct !{!366, !367, !368, !113}
!367 = !DILocation(line: 35, column: 3, scope: !342)
!368 = !DILocation(line: 35, column: 45, scope: !342)
!369 = !DILocation(line: 36, column: 10, scope: !332, atomGroup: 9, atomRank: 2)
!370 = !DILocation(line: 37, column: 1, scope: !332)
!371 = !DILocation(line: 36, column: 3, scope: !332, atomGroup: 9, atomRank: 1)
