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

80:                                               ; preds = %109, %79
  %81 = load i32, ptr %16, align 4, !dbg !159, !tbaa !9
  %82 = load i32, ptr %8, align 4, !dbg !161, !tbaa !9
  %83 = icmp slt i32 %81, %82, !dbg !162
  br i1 %83, label %85, label %84, !dbg !163

84:                                               ; preds = %80
  store i32 11, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %16) #3, !dbg !164
  br label %112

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
  %97 = load ptr, ptr %7, align 8, !dbg !173, !tbaa !67
  %98 = load i32, ptr %16, align 4, !dbg !174, !tbaa !9
  %99 = sext i32 %98 to i64, !dbg !173
  %100 = getelementptr inbounds i32, ptr %97, i64 %99, !dbg !173
  %101 = load i32, ptr %100, align 4, !dbg !173, !tbaa !9
  %102 = ashr i32 %101, 4, !dbg !175
  %103 = load ptr, ptr %7, align 8, !dbg !176, !tbaa !67
  %104 = load i32, ptr %16, align 4, !dbg !177, !tbaa !9
  %105 = sext i32 %104 to i64, !dbg !176
  %106 = getelementptr inbounds i32, ptr %103, i64 %105, !dbg !176
  %107 = load i32, ptr %106, align 4, !dbg !178, !tbaa !9
  %108 = xor i32 %107, %102, !dbg !179
  store i32 %108, ptr %106, align 4, !dbg !180, !tbaa !9
  br label %109, !dbg !181

109:                                              ; preds = %85
  %110 = load i32, ptr %16, align 4, !dbg !182, !tbaa !9
  %111 = add nsw i32 %110, 1, !dbg !183
  store i32 %111, ptr %16, align 4, !dbg !184, !tbaa !9
  br label %80, !dbg !164, !llvm.loop !185

112:                                              ; preds = %84
  call void @llvm.lifetime.start.p0(ptr %17) #3, !dbg !188
    #dbg_declare(ptr %17, !47, !DIExpression(), !189)
  store i32 1, ptr %17, align 4, !dbg !190, !tbaa !9
  br label %113, !dbg !188

113:                                              ; preds = %130, %112
  %114 = load i32, ptr %17, align 4, !dbg !191, !tbaa !9
  %115 = icmp slt i32 %114, 256, !dbg !193
  br i1 %115, label %117, label %116, !dbg !194

116:                                              ; preds = %113
  store i32 14, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %17) #3, !dbg !195
  br label %133

117:                                              ; preds = %113
  %118 = load ptr, ptr %6, align 8, !dbg !196, !tbaa !67
  %119 = load i32, ptr %17, align 4, !dbg !197, !tbaa !9
  %120 = sub nsw i32 %119, 1, !dbg !198
  %121 = sext i32 %120 to i64, !dbg !196
  %122 = getelementptr inbounds i32, ptr %118, i64 %121, !dbg !196
  %123 = load i32, ptr %122, align 4, !dbg !196, !tbaa !9
  %124 = load ptr, ptr %6, align 8, !dbg !199, !tbaa !67
  %125 = load i32, ptr %17, align 4, !dbg !200, !tbaa !9
  %126 = sext i32 %125 to i64, !dbg !199
  %127 = getelementptr inbounds i32, ptr %124, i64 %126, !dbg !199
  %128 = load i32, ptr %127, align 4, !dbg !201, !tbaa !9
  %129 = add nsw i32 %128, %123, !dbg !202
  store i32 %129, ptr %127, align 4, !dbg !203, !tbaa !9
  br label %130, !dbg !204

130:                                              ; preds = %117
  %131 = load i32, ptr %17, align 4, !dbg !205, !tbaa !9
  %132 = add nsw i32 %131, 1, !dbg !206
  store i32 %132, ptr %17, align 4, !dbg !207, !tbaa !9
  br label %113, !dbg !195, !llvm.loop !208

133:                                              ; preds = %116
  call void @llvm.lifetime.start.p0(ptr %18) #3, !dbg !211
    #dbg_declare(ptr %18, !49, !DIExpression(), !212)
  %134 = load i32, ptr %8, align 4, !dbg !213, !tbaa !9
  %135 = sub nsw i32 %134, 1, !dbg !214
  store i32 %135, ptr %18, align 4, !dbg !215, !tbaa !9
  br label %136, !dbg !211

136:                                              ; preds = %153, %133
  %137 = load i32, ptr %18, align 4, !dbg !216, !tbaa !9
  %138 = icmp sgt i32 %137, 0, !dbg !218
  br i1 %138, label %140, label %139, !dbg !219

139:                                              ; preds = %136
  store i32 17, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %18) #3, !dbg !220
  br label %156

140:                                              ; preds = %136
  %141 = load ptr, ptr %7, align 8, !dbg !221, !tbaa !67
  %142 = load i32, ptr %18, align 4, !dbg !222, !tbaa !9
  %143 = sub nsw i32 %142, 1, !dbg !223
  %144 = sext i32 %143 to i64, !dbg !221
  %145 = getelementptr inbounds i32, ptr %141, i64 %144, !dbg !221
  %146 = load i32, ptr %145, align 4, !dbg !221, !tbaa !9
  %147 = load ptr, ptr %7, align 8, !dbg !224, !tbaa !67
  %148 = load i32, ptr %18, align 4, !dbg !225, !tbaa !9
  %149 = sext i32 %148 to i64, !dbg !224
  %150 = getelementptr inbounds i32, ptr %147, i64 %149, !dbg !224
  %151 = load i32, ptr %150, align 4, !dbg !226, !tbaa !9
  %152 = sub nsw i32 %151, %146, !dbg !227
  store i32 %152, ptr %150, align 4, !dbg !228, !tbaa !9
  br label %153, !dbg !229

153:                                              ; preds = %140
  %154 = load i32, ptr %18, align 4, !dbg !230, !tbaa !9
  %155 = add nsw i32 %154, -1, !dbg !231
  store i32 %155, ptr %18, align 4, !dbg !232, !tbaa !9
  br label %136, !dbg !220, !llvm.loop !233

156:                                              ; preds = %139
  call void @llvm.lifetime.start.p0(ptr %19) #3, !dbg !236
    #dbg_declare(ptr %19, !51, !DIExpression(), !237)
  store i32 0, ptr %19, align 4, !dbg !238, !tbaa !9
  br label %157, !dbg !236

157:                                              ; preds = %177, %156
  %158 = load i32, ptr %19, align 4, !dbg !239, !tbaa !9
  %159 = load i32, ptr %8, align 4, !dbg !241, !tbaa !9
  %160 = icmp slt i32 %158, %159, !dbg !242
  br i1 %160, label %162, label %161, !dbg !243

161:                                              ; preds = %157
  store i32 20, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %19) #3, !dbg !244
  br label %180

162:                                              ; preds = %157
  %163 = load ptr, ptr %6, align 8, !dbg !245, !tbaa !67
  %164 = load ptr, ptr %7, align 8, !dbg !246, !tbaa !67
  %165 = load i32, ptr %19, align 4, !dbg !247, !tbaa !9
  %166 = sext i32 %165 to i64, !dbg !246
  %167 = getelementptr inbounds i32, ptr %164, i64 %166, !dbg !246
  %168 = load i32, ptr %167, align 4, !dbg !246, !tbaa !9
  %169 = and i32 %168, 255, !dbg !248
  %170 = sext i32 %169 to i64, !dbg !245
  %171 = getelementptr inbounds i32, ptr %163, i64 %170, !dbg !245
  %172 = load i32, ptr %171, align 4, !dbg !249, !tbaa !9
  %173 = load ptr, ptr %7, align 8, !dbg !250, !tbaa !67
  %174 = load i32, ptr %19, align 4, !dbg !251, !tbaa !9
  %175 = sext i32 %174 to i64, !dbg !250
  %176 = getelementptr inbounds i32, ptr %173, i64 %175, !dbg !250
  store i32 %172, ptr %176, align 4, !dbg !252, !tbaa !9
  br label %177, !dbg !253

177:                                              ; preds = %162
  %178 = load i32, ptr %19, align 4, !dbg !254, !tbaa !9
  %179 = add nsw i32 %178, 2, !dbg !255
  store i32 %179, ptr %19, align 4, !dbg !256, !tbaa !9
  br label %157, !dbg !244, !llvm.loop !257

180:                                              ; preds = %161
  call void @llvm.lifetime.start.p0(ptr %20) #3, !dbg !260
    #dbg_declare(ptr %20, !53, !DIExpression(), !261)
  store i32 0, ptr %20, align 4, !dbg !262, !tbaa !9
  br label %181, !dbg !260

181:                                              ; preds = %210, %180
  %182 = load i32, ptr %20, align 4, !dbg !263, !tbaa !9
  %183 = load i32, ptr %10, align 4, !dbg !264, !tbaa !9
  %184 = icmp slt i32 %182, %183, !dbg !265
  br i1 %184, label %186, label %185, !dbg !266

185:                                              ; preds = %181
  store i32 23, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %20) #3, !dbg !267
  br label %213

186:                                              ; preds = %181
  call void @llvm.lifetime.start.p0(ptr %21) #3, !dbg !268
    #dbg_declare(ptr %21, !55, !DIExpression(), !269)
  store i64 0, ptr %21, align 8, !dbg !270, !tbaa !271
  call void @llvm.lifetime.start.p0(ptr %22) #3, !dbg !273
    #dbg_declare(ptr %22, !59, !DIExpression(), !274)
  store i32 0, ptr %22, align 4, !dbg !275, !tbaa !9
  br label %187, !dbg !273

187:                                              ; preds = %205, %186
  %188 = load i32, ptr %22, align 4, !dbg !276, !tbaa !9
  %189 = load i32, ptr %9, align 4, !dbg !278, !tbaa !9
  %190 = icmp slt i32 %188, %189, !dbg !279
  br i1 %190, label %192, label %191, !dbg !280

191:                                              ; preds = %187
  store i32 26, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %22) #3, !dbg !281
  br label %208

192:                                              ; preds = %187
  %193 = load ptr, ptr %11, align 8, !dbg !282, !tbaa !94
  %194 = load i32, ptr %20, align 4, !dbg !283, !tbaa !9
  %195 = load i32, ptr %9, align 4, !dbg !284, !tbaa !9
  %196 = mul nsw i32 %194, %195, !dbg !285
  %197 = load i32, ptr %22, align 4, !dbg !286, !tbaa !9
  %198 = add nsw i32 %196, %197, !dbg !287
  %199 = sext i32 %198 to i64, !dbg !282
  %200 = getelementptr inbounds i8, ptr %193, i64 %199, !dbg !282
  %201 = load i8, ptr %200, align 1, !dbg !282, !tbaa !138
  %202 = zext i8 %201 to i64, !dbg !282
  %203 = load i64, ptr %21, align 8, !dbg !288, !tbaa !271
  %204 = add nsw i64 %203, %202, !dbg !289
  store i64 %204, ptr %21, align 8, !dbg !290, !tbaa !271
  br label %205, !dbg !291

205:                                              ; preds = %192
  %206 = load i32, ptr %22, align 4, !dbg !292, !tbaa !9
  %207 = add nsw i32 %206, 1, !dbg !293
  store i32 %207, ptr %22, align 4, !dbg !294, !tbaa !9
  br label %187, !dbg !281, !llvm.loop !295

208:                                              ; preds = %191
  %209 = load i64, ptr %21, align 8, !dbg !298, !tbaa !271
  call void @report(i64 noundef %209), !dbg !299
  call void @llvm.lifetime.end.p0(ptr %21) #3, !dbg !300
  br label %210, !dbg !301

210:                                              ; preds = %208
  %211 = load i32, ptr %20, align 4, !dbg !302, !tbaa !9
  %212 = add nsw i32 %211, 1, !dbg !303
  store i32 %212, ptr %20, align 4, !dbg !304, !tbaa !9
  br label %181, !dbg !267, !llvm.loop !305

213:                                              ; preds = %185
  call void @llvm.lifetime.start.p0(ptr %23) #3, !dbg !308
    #dbg_declare(ptr %23, !61, !DIExpression(), !309)
  store i32 0, ptr %23, align 4, !dbg !310, !tbaa !9
  br label %214, !dbg !308

214:                                              ; preds = %239, %213
  %215 = load i32, ptr %23, align 4, !dbg !311, !tbaa !9
  %216 = load i32, ptr %8, align 4, !dbg !313, !tbaa !9
  %217 = icmp slt i32 %215, %216, !dbg !314
  br i1 %217, label %218, label %225, !dbg !315

218:                                              ; preds = %214
  %219 = load ptr, ptr %7, align 8, !dbg !316, !tbaa !67
  %220 = load i32, ptr %23, align 4, !dbg !317, !tbaa !9
  %221 = sext i32 %220 to i64, !dbg !316
  %222 = getelementptr inbounds i32, ptr %219, i64 %221, !dbg !316
  %223 = load i32, ptr %222, align 4, !dbg !316, !tbaa !9
  %224 = icmp ne i32 %223, 0, !dbg !318
  br label %225

225:                                              ; preds = %218, %214
  %226 = phi i1 [ false, %214 ], [ %224, %218 ], !dbg !319
  br i1 %226, label %228, label %227, !dbg !320

227:                                              ; preds = %225
  store i32 29, ptr %14, align 4
  call void @llvm.lifetime.end.p0(ptr %23) #3, !dbg !321
  br label %242

228:                                              ; preds = %225
  %229 = load ptr, ptr %7, align 8, !dbg !322, !tbaa !67
  %230 = load i32, ptr %23, align 4, !dbg !323, !tbaa !9
  %231 = sext i32 %230 to i64, !dbg !322
  %232 = getelementptr inbounds i32, ptr %229, i64 %231, !dbg !322
  %233 = load i32, ptr %232, align 4, !dbg !322, !tbaa !9
  %234 = sub nsw i32 0, %233, !dbg !324
  %235 = load ptr, ptr %7, align 8, !dbg !325, !tbaa !67
  %236 = load i32, ptr %23, align 4, !dbg !326, !tbaa !9
  %237 = sext i32 %236 to i64, !dbg !325
  %238 = getelementptr inbounds i32, ptr %235, i64 %237, !dbg !325
  store i32 %234, ptr %238, align 4, !dbg !327, !tbaa !9
  br label %239, !dbg !328

239:                                              ; preds = %228
  %240 = load i32, ptr %23, align 4, !dbg !329, !tbaa !9
  %241 = add nsw i32 %240, 1, !dbg !330
  store i32 %241, ptr %23, align 4, !dbg !331, !tbaa !9
  br label %214, !dbg !321, !llvm.loop !332

242:                                              ; preds = %227
  call void @llvm.lifetime.end.p0(ptr %11) #3, !dbg !335
  call void @llvm.lifetime.end.p0(ptr %10) #3, !dbg !335
  call void @llvm.lifetime.end.p0(ptr %9) #3, !dbg !335
  ret void, !dbg !336
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

declare !dbg !337 void @report(i64 noundef) #2

; Function Attrs: nounwind uwtable
define dso_local i64 @sum(ptr noundef %0, i32 noundef %1) #0 !dbg !340 {
  %3 = alloca ptr, align 8
  %4 = alloca i32, align 4
  %5 = alloca i64, align 8
  %6 = alloca i32, align 4
  store ptr %0, ptr %3, align 8, !tbaa !67
    #dbg_declare(ptr %3, !346, !DIExpression(), !351)
  store i32 %1, ptr %4, align 4, !tbaa !9
    #dbg_declare(ptr %4, !347, !DIExpression(), !352)
  call void @llvm.lifetime.start.p0(ptr %5) #3, !dbg !353
    #dbg_declare(ptr %5, !348, !DIExpression(), !354)
  store i64 0, ptr %5, align 8, !dbg !355, !tbaa !271
  call void @llvm.lifetime.start.p0(ptr %6) #3, !dbg !356
    #dbg_declare(ptr %6, !349, !DIExpression(), !357)
  store i32 0, ptr %6, align 4, !dbg !358, !tbaa !9
  br label %7, !dbg !356

7:                                                ; preds = %21, %2
  %8 = load i32, ptr %6, align 4, !dbg !359, !tbaa !9
  %9 = load i32, ptr %4, align 4, !dbg !361, !tbaa !9
  %10 = icmp slt i32 %8, %9, !dbg !362
  br i1 %10, label %12, label %11, !dbg !363

11:                                               ; preds = %7
  call void @llvm.lifetime.end.p0(ptr %6) #3, !dbg !364
  br label %24

12:                                               ; preds = %7
  %13 = load ptr, ptr %3, align 8, !dbg !365, !tbaa !67
  %14 = load i32, ptr %6, align 4, !dbg !366, !tbaa !9
  %15 = sext i32 %14 to i64, !dbg !365
  %16 = getelementptr inbounds i32, ptr %13, i64 %15, !dbg !365
  %17 = load i32, ptr %16, align 4, !dbg !365, !tbaa !9
  %18 = sext i32 %17 to i64, !dbg !365
  %19 = load i64, ptr %5, align 8, !dbg !367, !tbaa !271
  %20 = add nsw i64 %19, %18, !dbg !368
  store i64 %20, ptr %5, align 8, !dbg !369, !tbaa !271
  br label %21, !dbg !370

21:                                               ; preds = %12
  %22 = load i32, ptr %6, align 4, !dbg !371, !tbaa !9
  %23 = add nsw i32 %22, 1, !dbg !372
  store i32 %23, ptr %6, align 4, !dbg !373, !tbaa !9
  br label %7, !dbg !364, !llvm.loop !374

24:                                               ; preds = %11
  %25 = load i64, ptr %5, align 8, !dbg !377, !tbaa !271
  call void @llvm.lifetime.end.p0(ptr %5) #3, !dbg !378
  ret i64 %25, !dbg !379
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
!173 = !DILocation(line: 19, column: 15, scope: !166)
!174 = !DILocation(line: 19, column: 19, scope: !166)
!175 = !DILocation(line: 19, column: 22, scope: !166)
!176 = !DILocation(line: 19, column: 5, scope: !166)
!177 = !DILocation(line: 19, column: 9, scope: !166)
!178 = !DILocation(line: 19, column: 12, scope: !166)
!179 = !DILocation(line: 19, column: 12, scope: !166, atomGroup: 25, atomRank: 2)
!180 = !DILocation(line: 19, column: 12, scope: !166, atomGroup: 25, atomRank: 1)
!181 = !DILocation(line: 21, column: 3, scope: !166, atomGroup: 27, atomRank: 1)
!182 = !DILocation(line: 16, column: 27, scope: !160)
!183 = !DILocation(line: 16, column: 27, scope: !160, atomGroup: 26, atomRank: 2)
!184 = !DILocation(line: 16, column: 27, scope: !160, atomGroup: 26, atomRank: 1)
!185 = distinct !{!185, !186, !187, !113}
!186 = !DILocation(line: 16, column: 3, scope: !46)
!187 = !DILocation(line: 21, column: 3, scope: !46)
!188 = !DILocation(line: 22, column: 8, scope: !48)
!189 = !DILocation(line: 22, column: 12, scope: !48)
!190 = !DILocation(line: 22, column: 12, scope: !48, atomGroup: 28, atomRank: 1)
!191 = !DILocation(line: 22, column: 19, scope: !192)
!192 = distinct !DILexicalBlock(scope: !48, file: !1, line: 22, column: 3)
!193 = !DILocation(line: 22, column: 21, scope: !192, atomGroup: 29, atomRank: 1)
!194 = !DILocation(line: 22, column: 3, scope: !48, atomGroup: 30, atomRank: 1)
!195 = !DILocation(line: 22, column: 3, scope: !192)
!196 = !DILocation(line: 22, column: 46, scope: !192)
!197 = !DILocation(line: 22, column: 53, scope: !192)
!198 = !DILocation(line: 22, column: 55, scope: !192)
!199 = !DILocation(line: 22, column: 33, scope: !192)
!200 = !DILocation(line: 22, column: 40, scope: !192)
!201 = !DILocation(line: 22, column: 43, scope: !192)
!202 = !DILocation(line: 22, column: 43, scope: !192, atomGroup: 31, atomRank: 2)
!203 = !DILocation(line: 22, column: 43, scope: !192, atomGroup: 31, atomRank: 1)
!204 = !DILocation(line: 22, column: 33, scope: !192, atomGroup: 33, atomRank: 1)
!205 = !DILocation(line: 22, column: 29, scope: !192)
!206 = !DILocation(line: 22, column: 29, scope: !192, atomGroup: 32, atomRank: 2)
!207 = !DILocation(line: 22, column: 29, scope: !192, atomGroup: 32, atomRank: 1)
!208 = distinct !{!208, !209, !210, !113}
!209 = !DILocation(line: 22, column: 3, scope: !48)
!210 = !DILocation(line: 22, column: 58, scope: !48)
!211 = !DILocation(line: 23, column: 8, scope: !50)
!212 = !DILocation(line: 23, column: 12, scope: !50)
!213 = !DILocation(line: 23, column: 16, scope: !50)
!214 = !DILocation(line: 23, column: 18, scope: !50, atomGroup: 34, atomRank: 2)
!215 = !DILocation(line: 23, column: 12, scope: !50, atomGroup: 34, atomRank: 1)
!216 = !DILocation(line: 23, column: 23, scope: !217)
!217 = distinct !DILexicalBlock(scope: !50, file: !1, line: 23, column: 3)
!218 = !DILocation(line: 23, column: 25, scope: !217, atomGroup: 35, atomRank: 1)
!219 = !DILocation(line: 23, column: 3, scope: !50, atomGroup: 36, atomRank: 1)
!220 = !DILocation(line: 23, column: 3, scope: !217)
!221 = !DILocation(line: 23, column: 45, scope: !217)
!222 = !DILocation(line: 23, column: 49, scope: !217)
!223 = !DILocation(line: 23, column: 51, scope: !217)
!224 = !DILocation(line: 23, column: 35, scope: !217)
!225 = !DILocation(line: 23, column: 39, scope: !217)
!226 = !DILocation(line: 23, column: 42, scope: !217)
!227 = !DILocation(line: 23, column: 42, scope: !217, atomGroup: 37, atomRank: 2)
!228 = !DILocation(line: 23, column: 42, scope: !217, atomGroup: 37, atomRank: 1)
!229 = !DILocation(line: 23, column: 35, scope: !217, atomGroup: 39, atomRank: 1)
!230 = !DILocation(line: 23, column: 31, scope: !217)
!231 = !DILocation(line: 23, column: 31, scope: !217, atomGroup: 38, atomRank: 2)
!232 = !DILocation(line: 23, column: 31, scope: !217, atomGroup: 38, atomRank: 1)
!233 = distinct !{!233, !234, !235, !113}
!234 = !DILocation(line: 23, column: 3, scope: !50)
!235 = !DILocation(line: 23, column: 54, scope: !50)
!236 = !DILocation(line: 24, column: 8, scope: !52)
!237 = !DILocation(line: 24, column: 12, scope: !52)
!238 = !DILocation(line: 24, column: 12, scope: !52, atomGroup: 40, atomRank: 1)
!239 = !DILocation(line: 24, column: 19, scope: !240)
!240 = distinct !DILexicalBlock(scope: !52, file: !1, line: 24, column: 3)
!241 = !DILocation(line: 24, column: 23, scope: !240)
!242 = !DILocation(line: 24, column: 21, scope: !240, atomGroup: 41, atomRank: 1)
!243 = !DILocation(line: 24, column: 3, scope: !52, atomGroup: 42, atomRank: 1)
!244 = !DILocation(line: 24, column: 3, scope: !240)
!245 = !DILocation(line: 24, column: 43, scope: !240)
!246 = !DILocation(line: 24, column: 50, scope: !240)
!247 = !DILocation(line: 24, column: 54, scope: !240)
!248 = !DILocation(line: 24, column: 57, scope: !240)
!249 = !DILocation(line: 24, column: 43, scope: !240, atomGroup: 43, atomRank: 2)
!250 = !DILocation(line: 24, column: 34, scope: !240)
!251 = !DILocation(line: 24, column: 38, scope: !240)
!252 = !DILocation(line: 24, column: 41, scope: !240, atomGroup: 43, atomRank: 1)
!253 = !DILocation(line: 24, column: 34, scope: !240, atomGroup: 45, atomRank: 1)
!254 = !DILocation(line: 24, column: 28, scope: !240)
!255 = !DILocation(line: 24, column: 28, scope: !240, atomGroup: 44, atomRank: 2)
!256 = !DILocation(line: 24, column: 28, scope: !240, atomGroup: 44, atomRank: 1)
!257 = distinct !{!257, !258, !259, !113}
!258 = !DILocation(line: 24, column: 3, scope: !52)
!259 = !DILocation(line: 24, column: 62, scope: !52)
!260 = !DILocation(line: 25, column: 8, scope: !54)
!261 = !DILocation(line: 25, column: 12, scope: !54)
!262 = !DILocation(line: 25, column: 12, scope: !54, atomGroup: 46, atomRank: 1)
!263 = !DILocation(line: 25, column: 19, scope: !57)
!264 = !DILocation(line: 25, column: 23, scope: !57)
!265 = !DILocation(line: 25, column: 21, scope: !57, atomGroup: 47, atomRank: 1)
!266 = !DILocation(line: 25, column: 3, scope: !54, atomGroup: 48, atomRank: 1)
!267 = !DILocation(line: 25, column: 3, scope: !57)
!268 = !DILocation(line: 26, column: 5, scope: !56)
!269 = !DILocation(line: 26, column: 10, scope: !56)
!270 = !DILocation(line: 26, column: 10, scope: !56, atomGroup: 49, atomRank: 1)
!271 = !{!272, !272, i64 0}
!272 = !{!"long", !11, i64 0}
!273 = !DILocation(line: 27, column: 10, scope: !60)
!274 = !DILocation(line: 27, column: 14, scope: !60)
!275 = !DILocation(line: 27, column: 14, scope: !60, atomGroup: 50, atomRank: 1)
!276 = !DILocation(line: 27, column: 21, scope: !277)
!277 = distinct !DILexicalBlock(scope: !60, file: !1, line: 27, column: 5)
!278 = !DILocation(line: 27, column: 25, scope: !277)
!279 = !DILocation(line: 27, column: 23, scope: !277, atomGroup: 51, atomRank: 1)
!280 = !DILocation(line: 27, column: 5, scope: !60, atomGroup: 52, atomRank: 1)
!281 = !DILocation(line: 27, column: 5, scope: !277)
!282 = !DILocation(line: 27, column: 46, scope: !277)
!283 = !DILocation(line: 27, column: 53, scope: !277)
!284 = !DILocation(line: 27, column: 57, scope: !277)
!285 = !DILocation(line: 27, column: 55, scope: !277)
!286 = !DILocation(line: 27, column: 65, scope: !277)
!287 = !DILocation(line: 27, column: 63, scope: !277)
!288 = !DILocation(line: 27, column: 43, scope: !277)
!289 = !DILocation(line: 27, column: 43, scope: !277, atomGroup: 53, atomRank: 2)
!290 = !DILocation(line: 27, column: 43, scope: !277, atomGroup: 53, atomRank: 1)
!291 = !DILocation(line: 27, column: 37, scope: !277, atomGroup: 55, atomRank: 1)
!292 = !DILocation(line: 27, column: 33, scope: !277)
!293 = !DILocation(line: 27, column: 33, scope: !277, atomGroup: 54, atomRank: 2)
!294 = !DILocation(line: 27, column: 33, scope: !277, atomGroup: 54, atomRank: 1)
!295 = distinct !{!295, !296, !297, !113}
!296 = !DILocation(line: 27, column: 5, scope: !60)
!297 = !DILocation(line: 27, column: 66, scope: !60)
!298 = !DILocation(line: 28, column: 12, scope: !56)
!299 = !DILocation(line: 28, column: 5, scope: !56)
!300 = !DILocation(line: 29, column: 3, scope: !57)
!301 = !DILocation(line: 29, column: 3, scope: !56, atomGroup: 57, atomRank: 1)
!302 = !DILocation(line: 25, column: 32, scope: !57)
!303 = !DILocation(line: 25, column: 32, scope: !57, atomGroup: 56, atomRank: 2)
!304 = !DILocation(line: 25, column: 32, scope: !57, atomGroup: 56, atomRank: 1)
!305 = distinct !{!305, !306, !307, !113}
!306 = !DILocation(line: 25, column: 3, scope: !54)
!307 = !DILocation(line: 29, column: 3, scope: !54)
!308 = !DILocation(line: 30, column: 8, scope: !62)
!309 = !DILocation(line: 30, column: 12, scope: !62)
!310 = !DILocation(line: 30, column: 12, scope: !62, atomGroup: 58, atomRank: 1)
!311 = !DILocation(line: 30, column: 19, scope: !312)
!312 = distinct !DILexicalBlock(scope: !62, file: !1, line: 30, column: 3)
!313 = !DILocation(line: 30, column: 23, scope: !312)
!314 = !DILocation(line: 30, column: 21, scope: !312, atomGroup: 59, atomRank: 2)
!315 = !DILocation(line: 30, column: 25, scope: !312, atomGroup: 59, atomRank: 1)
!316 = !DILocation(line: 30, column: 28, scope: !312)
!317 = !DILocation(line: 30, column: 32, scope: !312)
!318 = !DILocation(line: 30, column: 35, scope: !312)
!319 = !DILocation(line: 0, scope: !312)
!320 = !DILocation(line: 30, column: 3, scope: !62, atomGroup: 60, atomRank: 1)
!321 = !DILocation(line: 30, column: 3, scope: !312)
!322 = !DILocation(line: 30, column: 56, scope: !312)
!323 = !DILocation(line: 30, column: 60, scope: !312)
!324 = !DILocation(line: 30, column: 55, scope: !312, atomGroup: 61, atomRank: 2)
!325 = !DILocation(line: 30, column: 46, scope: !312)
!326 = !DILocation(line: 30, column: 50, scope: !312)
!327 = !DILocation(line: 30, column: 53, scope: !312, atomGroup: 61, atomRank: 1)
!328 = !DILocation(line: 30, column: 46, scope: !312, atomGroup: 63, atomRank: 1)
!329 = !DILocation(line: 30, column: 42, scope: !312)
!330 = !DILocation(line: 30, column: 42, scope: !312, atomGroup: 62, atomRank: 2)
!331 = !DILocation(line: 30, column: 42, scope: !312, atomGroup: 62, atomRank: 1)
!332 = distinct !{!332, !333, !334, !113}
!333 = !DILocation(line: 30, column: 3, scope: !62)
!334 = !DILocation(line: 30, column: 61, scope: !62)
!335 = !DILocation(line: 31, column: 1, scope: !13)
!336 = !DILocation(line: 31, column: 1, scope: !13, atomGroup: 64, atomRank: 1)
!337 = !DISubprogram(name: "report", scope: !1, file: !1, line: 8, type: !338, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!338 = !DISubroutineType(types: !339)
!339 = !{null, !58}
!340 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 33, type: !341, scopeLine: 33, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0, retainedNodes: !345, keyInstructions: true)
!341 = !DISubroutineType(types: !342)
!342 = !{!58, !343, !21}
!343 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: !344, size: 64)
!344 = !DIDerivedType(tag: DW_TAG_const_type, baseType: !21)
!345 = !{!346, !347, !348, !349}
!346 = !DILocalVariable(name: "row", arg: 1, scope: !340, file: !1, line: 33, type: !343)
!347 = !DILocalVariable(name: "n", arg: 2, scope: !340, file: !1, line: 33, type: !21)
!348 = !DILocalVariable(name: "total", scope: !340, file: !1, line: 34, type: !58)
!349 = !DILocalVariable(name: "i", scope: !350, file: !1, line: 35, type: !21)
!350 = distinct !DILexicalBlock(scope: !340, file: !1, line: 35, column: 3)
!351 = !DILocation(line: 33, column: 21, scope: !340)
!352 = !DILocation(line: 33, column: 30, scope: !340)
!353 = !DILocation(line: 34, column: 3, scope: !340)
!354 = !DILocation(line: 34, column: 8, scope: !340)
!355 = !DILocation(line: 34, column: 8, scope: !340, atomGroup: 1, atomRank: 1)
!356 = !DILocation(line: 35, column: 8, scope: !350)
!357 = !DILocation(line: 35, column: 12, scope: !350)
!358 = !DILocation(line: 35, column: 12, scope: !350, atomGroup: 2, atomRank: 1)
!359 = !DILocation(line: 35, column: 19, scope: !360)
!360 = distinct !DILexicalBlock(scope: !350, file: !1, line: 35, column: 3)
!361 = !DILocation(line: 35, column: 23, scope: !360)
!362 = !DILocation(line: 35, column: 21, scope: !360, atomGroup: 3, atomRank: 1)
!363 = !DILocation(line: 35, column: 3, scope: !350, atomGroup: 4, atomRank: 1)
!364 = !DILocation(line: 35, column: 3, scope: !360)
!365 = !DILocation(line: 35, column: 40, scope: !360)
!366 = !DILocation(line: 35, column: 44, scope: !360)
!367 = !DILocation(line: 35, column: 37, scope: !360)
!368 = !DILocation(line: 35, column: 37, scope: !360, atomGroup: 5, atomRank: 2)
!369 = !DILocation(line: 35, column: 37, scope: !360, atomGroup: 5, atomRank: 1)
!370 = !DILocation(line: 35, column: 31, scope: !360, atomGroup: 7, atomRank: 1)
!371 = !DILocation(line: 35, column: 27, scope: !360)
!372 = !DILocation(line: 35, column: 27, scope: !360, atomGroup: 6, atomRank: 2)
!373 = !DILocation(line: 35, column: 27, scope: !360, atomGroup: 6, atomRank: 1)
!374 = distinct !{!374, !375, !376, !113}
!375 = !DILocation(line: 35, column: 3, scope: !350)
!376 = !DILocation(line: 35, column: 45, scope: !350)
!377 = !DILocation(line: 36, column: 10, scope: !340, atomGroup: 9, atomRank: 2)
!378 = !DILocation(line: 37, column: 1, scope: !340)
!379 = !DILocation(line: 36, column: 3, scope: !340, atomGroup: 9, atomRank: 1)
