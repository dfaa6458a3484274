source_filename = "scoped-buffers.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@.str.1 = private unnamed_addr constant [4 x i8] c"%d\0A\00", align 1

define dso_local i32 @descend(i32 noundef %0) #0 {
  %2 = alloca i32, align 4
  %3 = alloca i32, align 4
  %4 = alloca i32, align 4
  %5 = alloca i32, align 4
  %6 = alloca [1024 x i8], align 16
  %7 = alloca [1024 x i8], align 16
  %8 = alloca [1024 x i8], align 16
  %9 = alloca [1024 x i8], align 16
  %10 = alloca [1024 x i8], align 16
  %11 = alloca [1024 x i8], align 16
  %12 = alloca [1024 x i8], align 16
  %13 = alloca [1024 x i8], align 16
  %14 = alloca [1024 x i8], align 16
  %15 = alloca [1024 x i8], align 16
  %16 = alloca [1024 x i8], align 16
  %17 = alloca [1024 x i8], align 16
  %18 = alloca [1024 x i8], align 16
  %19 = alloca [1024 x i8], align 16
  %20 = alloca [1024 x i8], align 16
  %21 = alloca [1024 x i8], align 16
  %22 = alloca [1024 x i8], align 16
  %23 = alloca [1024 x i8], align 16
  %24 = alloca [1024 x i8], align 16
  %25 = alloca [1024 x i8], align 16
  %26 = alloca [1024 x i8], align 16
  %27 = alloca [1024 x i8], align 16
  %28 = alloca [1024 x i8], align 16
  %29 = alloca [1024 x i8], align 16
  %30 = alloca [1024 x i8], align 16
  %31 = alloca [1024 x i8], align 16
  %32 = alloca [1024 x i8], align 16
  %33 = alloca [1024 x i8], align 16
  %34 = alloca [1024 x i8], align 16
  %35 = alloca [1024 x i8], align 16
  %36 = alloca [1024 x i8], align 16
  %37 = alloca [1024 x i8], align 16
  %38 = alloca [1024 x i8], align 16
  %39 = alloca [1024 x i8], align 16
  %40 = alloca [1024 x i8], align 16
  %41 = alloca [1024 x i8], align 16
  %42 = alloca [1024 x i8], align 16
  %43 = alloca [1024 x i8], align 16
  %44 = alloca [1024 x i8], align 16
  %45 = alloca [1024 x i8], align 16
  store i32 %0, ptr %3, align 4
  call void @llvm.lifetime.start.p0(ptr %4) #4
  store i32 0, ptr %4, align 4
  %46 = load i32, ptr %3, align 4
  %47 = icmp ne i32 %46, 0
  br i1 %47, label %49, label %48

48:                                               ; preds = %1
  store i32 0, ptr %2, align 4
  store i32 1, ptr %5, align 4
  br label %381

49:                                               ; preds = %1
  %50 = load i32, ptr %3, align 4
  %51 = srem i32 %50, 40
  %52 = add nsw i32 %51, 10
  switch i32 %52, label %373 [
    i32 10, label %53
    i32 11, label %61
    i32 12, label %69
    i32 13, label %77
    i32 14, label %85
    i32 15, label %93
    i32 16, label %101
    i32 17, label %109
    i32 18, label %117
    i32 19, label %125
    i32 20, label %133
    i32 21, label %141
    i32 22, label %149
    i32 23, label %157
    i32 24, label %165
    i32 25, label %173
    i32 26, label %181
    i32 27, label %189
    i32 28, label %197
    i32 29, label %205
    i32 30, label %213
    i32 31, label %221
    i32 32, label %229
    i32 33, label %237
    i32 34, label %245
    i32 35, label %253
    i32 36, label %261
    i32 37, label %269
    i32 38, label %277
    i32 39, label %285
    i32 40, label %293
    i32 41, label %301
    i32 42, label %309
    i32 43, label %317
    i32 44, label %325
    i32 45, label %333
    i32 46, label %341
    i32 47, label %349
    i32 48, label %357
    i32 49, label %365
  ]

53:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %6) #4
  %54 = getelementptr inbounds [1024 x i8], ptr %6, i64 0, i64 0
  %55 = load i32, ptr %3, align 4
  %56 = add nsw i32 %55, 10
  %57 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %54, i64 noundef 1024, ptr noundef @.str, i32 noundef %56) #4
  %58 = getelementptr inbounds [1024 x i8], ptr %6, i64 0, i64 0
  %59 = load i8, ptr %58, align 16
  %60 = sext i8 %59 to i32
  store i32 %60, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %6) #4
  br label %373

61:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %7) #4
  %62 = getelementptr inbounds [1024 x i8], ptr %7, i64 0, i64 0
  %63 = load i32, ptr %3, align 4
  %64 = add nsw i32 %63, 11
  %65 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %62, i64 noundef 1024, ptr noundef @.str, i32 noundef %64) #4
  %66 = getelementptr inbounds [1024 x i8], ptr %7, i64 0, i64 0
  %67 = load i8, ptr %66, align 16
  %68 = sext i8 %67 to i32
  store i32 %68, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %7) #4
  br label %373

69:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %8) #4
  %70 = getelementptr inbounds [1024 x i8], ptr %8, i64 0, i64 0
  %71 = load i32, ptr %3, align 4
  %72 = add nsw i32 %71, 12
  %73 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %70, i64 noundef 1024, ptr noundef @.str, i32 noundef %72) #4
  %74 = getelementptr inbounds [1024 x i8], ptr %8, i64 0, i64 0
  %75 = load i8, ptr %74, align 16
  %76 = sext i8 %75 to i32
  store i32 %76, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %8) #4
  br label %373

77:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %9) #4
  %78 = getelementptr inbounds [1024 x i8], ptr %9, i64 0, i64 0
  %79 = load i32, ptr %3, align 4
  %80 = add nsw i32 %79, 13
  %81 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %78, i64 noundef 1024, ptr noundef @.str, i32 noundef %80) #4
  %82 = getelementptr inbounds [1024 x i8], ptr %9, i64 0, i64 0
  %83 = load i8, ptr %82, align 16
  %84 = sext i8 %83 to i32
  store i32 %84, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %9) #4
  br label %373

85:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %10) #4
  %86 = getelementptr inbounds [1024 x i8], ptr %10, i64 0, i64 0
  %87 = load i32, ptr %3, align 4
  %88 = add nsw i32 %87, 14
  %89 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %86, i64 noundef 1024, ptr noundef @.str, i32 noundef %88) #4
  %90 = getelementptr inbounds [1024 x i8], ptr %10, i64 0, i64 0
  %91 = load i8, ptr %90, align 16
  %92 = sext i8 %91 to i32
  store i32 %92, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %10) #4
  br label %373

93:                                               ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %11) #4
  %94 = getelementptr inbounds [1024 x i8], ptr %11, i64 0, i64 0
  %95 = load i32, ptr %3, align 4
  %96 = add nsw i32 %95, 15
  %97 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %94, i64 noundef 1024, ptr noundef @.str, i32 noundef %96) #4
  %98 = getelementptr inbounds [1024 x i8], ptr %11, i64 0, i64 0
  %99 = load i8, ptr %98, align 16
  %100 = sext i8 %99 to i32
  store i32 %100, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %11) #4
  br label %373

101:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %12) #4
  %102 = getelementptr inbounds [1024 x i8], ptr %12, i64 0, i64 0
  %103 = load i32, ptr %3, align 4
  %104 = add nsw i32 %103, 16
  %105 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %102, i64 noundef 1024, ptr noundef @.str, i32 noundef %104) #4
  %106 = getelementptr inbounds [1024 x i8], ptr %12, i64 0, i64 0
  %107 = load i8, ptr %106, align 16
  %108 = sext i8 %107 to i32
  store i32 %108, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %12) #4
  br label %373

109:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %13) #4
  %110 = getelementptr inbounds [1024 x i8], ptr %13, i64 0, i64 0
  %111 = load i32, ptr %3, align 4
  %112 = add nsw i32 %111, 17
  %113 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %110, i64 noundef 1024, ptr noundef @.str, i32 noundef %112) #4
  %114 = getelementptr inbounds [1024 x i8], ptr %13, i64 0, i64 0
  %115 = load i8, ptr %114, align 16
  %116 = sext i8 %115 to i32
  store i32 %116, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %13) #4
  br label %373

117:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %14) #4
  %118 = getelementptr inbounds [1024 x i8], ptr %14, i64 0, i64 0
  %119 = load i32, ptr %3, align 4
  %120 = add nsw i32 %119, 18
  %121 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %118, i64 noundef 1024, ptr noundef @.str, i32 noundef %120) #4
  %122 = getelementptr inbounds [1024 x i8], ptr %14, i64 0, i64 0
  %123 = load i8, ptr %122, align 16
  %124 = sext i8 %123 to i32
  store i32 %124, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %14) #4
  br label %373

125:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %15) #4
  %126 = getelementptr inbounds [1024 x i8], ptr %15, i64 0, i64 0
  %127 = load i32, ptr %3, align 4
  %128 = add nsw i32 %127, 19
  %129 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %126, i64 noundef 1024, ptr noundef @.str, i32 noundef %128) #4
  %130 = getelementptr inbounds [1024 x i8], ptr %15, i64 0, i64 0
  %131 = load i8, ptr %130, align 16
  %132 = sext i8 %131 to i32
  store i32 %132, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %15) #4
  br label %373

133:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %16) #4
  %134 = getelementptr inbounds [1024 x i8], ptr %16, i64 0, i64 0
  %135 = load i32, ptr %3, align 4
  %136 = add nsw i32 %135, 20
  %137 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %134, i64 noundef 1024, ptr noundef @.str, i32 noundef %136) #4
  %138 = getelementptr inbounds [1024 x i8], ptr %16, i64 0, i64 0
  %139 = load i8, ptr %138, align 16
  %140 = sext i8 %139 to i32
  store i32 %140, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %16) #4
  br label %373

141:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %17) #4
  %142 = getelementptr inbounds [1024 x i8], ptr %17, i64 0, i64 0
  %143 = load i32, ptr %3, align 4
  %144 = add nsw i32 %143, 21
  %145 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %142, i64 noundef 1024, ptr noundef @.str, i32 noundef %144) #4
  %146 = getelementptr inbounds [1024 x i8], ptr %17, i64 0, i64 0
  %147 = load i8, ptr %146, align 16
  %148 = sext i8 %147 to i32
  store i32 %148, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %17) #4
  br label %373

149:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %18) #4
  %150 = getelementptr inbounds [1024 x i8], ptr %18, i64 0, i64 0
  %151 = load i32, ptr %3, align 4
  %152 = add nsw i32 %151, 22
  %153 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %150, i64 noundef 1024, ptr noundef @.str, i32 noundef %152) #4
  %154 = getelementptr inbounds [1024 x i8], ptr %18, i64 0, i64 0
  %155 = load i8, ptr %154, align 16
  %156 = sext i8 %155 to i32
  store i32 %156, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %18) #4
  br label %373

157:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %19) #4
  %158 = getelementptr inbounds [1024 x i8], ptr %19, i64 0, i64 0
  %159 = load i32, ptr %3, align 4
  %160 = add nsw i32 %159, 23
  %161 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %158, i64 noundef 1024, ptr noundef @.str, i32 noundef %160) #4
  %162 = getelementptr inbounds [1024 x i8], ptr %19, i64 0, i64 0
  %163 = load i8, ptr %162, align 16
  %164 = sext i8 %163 to i32
  store i32 %164, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %19) #4
  br label %373

165:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %20) #4
  %166 = getelementptr inbounds [1024 x i8], ptr %20, i64 0, i64 0
  %167 = load i32, ptr %3, align 4
  %168 = add nsw i32 %167, 24
  %169 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %166, i64 noundef 1024, ptr noundef @.str, i32 noundef %168) #4
  %170 = getelementptr inbounds [1024 x i8], ptr %20, i64 0, i64 0
  %171 = load i8, ptr %170, align 16
  %172 = sext i8 %171 to i32
  store i32 %172, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %20) #4
  br label %373

173:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %21) #4
  %174 = getelementptr inbounds [1024 x i8], ptr %21, i64 0, i64 0
  %175 = load i32, ptr %3, align 4
  %176 = add nsw i32 %175, 25
  %177 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %174, i64 noundef 1024, ptr noundef @.str, i32 noundef %176) #4
  %178 = getelementptr inbounds [1024 x i8], ptr %21, i64 0, i64 0
  %179 = load i8, ptr %178, align 16
  %180 = sext i8 %179 to i32
  store i32 %180, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %21) #4
  br label %373

181:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %22) #4
  %182 = getelementptr inbounds [1024 x i8], ptr %22, i64 0, i64 0
  %183 = load i32, ptr %3, align 4
  %184 = add nsw i32 %183, 26
  %185 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %182, i64 noundef 1024, ptr noundef @.str, i32 noundef %184) #4
  %186 = getelementptr inbounds [1024 x i8], ptr %22, i64 0, i64 0
  %187 = load i8, ptr %186, align 16
  %188 = sext i8 %187 to i32
  store i32 %188, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %22) #4
  br label %373

189:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %23) #4
  %190 = getelementptr inbounds [1024 x i8], ptr %23, i64 0, i64 0
  %191 = load i32, ptr %3, align 4
  %192 = add nsw i32 %191, 27
  %193 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %190, i64 noundef 1024, ptr noundef @.str, i32 noundef %192) #4
  %194 = getelementptr inbounds [1024 x i8], ptr %23, i64 0, i64 0
  %195 = load i8, ptr %194, align 16
  %196 = sext i8 %195 to i32
  store i32 %196, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %23) #4
  br label %373

197:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %24) #4
  %198 = getelementptr inbounds [1024 x i8], ptr %24, i64 0, i64 0
  %199 = load i32, ptr %3, align 4
  %200 = add nsw i32 %199, 28
  %201 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %198, i64 noundef 1024, ptr noundef @.str, i32 noundef %200) #4
  %202 = getelementptr inbounds [1024 x i8], ptr %24, i64 0, i64 0
  %203 = load i8, ptr %202, align 16
  %204 = sext i8 %203 to i32
  store i32 %204, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %24) #4
  br label %373

205:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %25) #4
  %206 = getelementptr inbounds [1024 x i8], ptr %25, i64 0, i64 0
  %207 = load i32, ptr %3, align 4
  %208 = add nsw i32 %207, 29
  %209 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %206, i64 noundef 1024, ptr noundef @.str, i32 noundef %208) #4
  %210 = getelementptr inbounds [1024 x i8], ptr %25, i64 0, i64 0
  %211 = load i8, ptr %210, align 16
  %212 = sext i8 %211 to i32
  store i32 %212, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %25) #4
  br label %373

213:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %26) #4
  %214 = getelementptr inbounds [1024 x i8], ptr %26, i64 0, i64 0
  %215 = load i32, ptr %3, align 4
  %216 = add nsw i32 %215, 30
  %217 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %214, i64 noundef 1024, ptr noundef @.str, i32 noundef %216) #4
  %218 = getelementptr inbounds [1024 x i8], ptr %26, i64 0, i64 0
  %219 = load i8, ptr %218, align 16
  %220 = sext i8 %219 to i32
  store i32 %220, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %26) #4
  br label %373

221:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %27) #4
  %222 = getelementptr inbounds [1024 x i8], ptr %27, i64 0, i64 0
  %223 = load i32, ptr %3, align 4
  %224 = add nsw i32 %223, 31
  %225 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %222, i64 noundef 1024, ptr noundef @.str, i32 noundef %224) #4
  %226 = getelementptr inbounds [1024 x i8], ptr %27, i64 0, i64 0
  %227 = load i8, ptr %226, align 16
  %228 = sext i8 %227 to i32
  store i32 %228, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %27) #4
  br label %373

229:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %28) #4
  %230 = getelementptr inbounds [1024 x i8], ptr %28, i64 0, i64 0
  %231 = load i32, ptr %3, align 4
  %232 = add nsw i32 %231, 32
  %233 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %230, i64 noundef 1024, ptr noundef @.str, i32 noundef %232) #4
  %234 = getelementptr inbounds [1024 x i8], ptr %28, i64 0, i64 0
  %235 = load i8, ptr %234, align 16
  %236 = sext i8 %235 to i32
  store i32 %236, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %28) #4
  br label %373

237:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %29) #4
  %238 = getelementptr inbounds [1024 x i8], ptr %29, i64 0, i64 0
  %239 = load i32, ptr %3, align 4
  %240 = add nsw i32 %239, 33
  %241 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %238, i64 noundef 1024, ptr noundef @.str, i32 noundef %240) #4
  %242 = getelementptr inbounds [1024 x i8], ptr %29, i64 0, i64 0
  %243 = load i8, ptr %242, align 16
  %244 = sext i8 %243 to i32
  store i32 %244, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %29) #4
  br label %373

245:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %30) #4
  %246 = getelementptr inbounds [1024 x i8], ptr %30, i64 0, i64 0
  %247 = load i32, ptr %3, align 4
  %248 = add nsw i32 %247, 34
  %249 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %246, i64 noundef 1024, ptr noundef @.str, i32 noundef %248) #4
  %250 = getelementptr inbounds [1024 x i8], ptr %30, i64 0, i64 0
  %251 = load i8, ptr %250, align 16
  %252 = sext i8 %251 to i32
  store i32 %252, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %30) #4
  br label %373

253:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %31) #4
  %254 = getelementptr inbounds [1024 x i8], ptr %31, i64 0, i64 0
  %255 = load i32, ptr %3, align 4
  %256 = add nsw i32 %255, 35
  %257 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %254, i64 noundef 1024, ptr noundef @.str, i32 noundef %256) #4
  %258 = getelementptr inbounds [1024 x i8], ptr %31, i64 0, i64 0
  %259 = load i8, ptr %258, align 16
  %260 = sext i8 %259 to i32
  store i32 %260, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %31) #4
  br label %373

261:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %32) #4
  %262 = getelementptr inbounds [1024 x i8], ptr %32, i64 0, i64 0
  %263 = load i32, ptr %3, align 4
  %264 = add nsw i32 %263, 36
  %265 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %262, i64 noundef 1024, ptr noundef @.str, i32 noundef %264) #4
  %266 = getelementptr inbounds [1024 x i8], ptr %32, i64 0, i64 0
  %267 = load i8, ptr %266, align 16
  %268 = sext i8 %267 to i32
  store i32 %268, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %32) #4
  br label %373

269:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %33) #4
  %270 = getelementptr inbounds [1024 x i8], ptr %33, i64 0, i64 0
  %271 = load i32, ptr %3, align 4
  %272 = add nsw i32 %271, 37
  %273 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %270, i64 noundef 1024, ptr noundef @.str, i32 noundef %272) #4
  %274 = getelementptr inbounds [1024 x i8], ptr %33, i64 0, i64 0
  %275 = load i8, ptr %274, align 16
  %276 = sext i8 %275 to i32
  store i32 %276, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %33) #4
  br label %373

277:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %34) #4
  %278 = getelementptr inbounds [1024 x i8], ptr %34, i64 0, i64 0
  %279 = load i32, ptr %3, align 4
  %280 = add nsw i32 %279, 38
  %281 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %278, i64 noundef 1024, ptr noundef @.str, i32 noundef %280) #4
  %282 = getelementptr inbounds [1024 x i8], ptr %34, i64 0, i64 0
  %283 = load i8, ptr %282, align 16
  %284 = sext i8 %283 to i32
  store i32 %284, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %34) #4
  br label %373

285:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %35) #4
  %286 = getelementptr inbounds [1024 x i8], ptr %35, i64 0, i64 0
  %287 = load i32, ptr %3, align 4
  %288 = add nsw i32 %287, 39
  %289 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %286, i64 noundef 1024, ptr noundef @.str, i32 noundef %288) #4
  %290 = getelementptr inbounds [1024 x i8], ptr %35, i64 0, i64 0
  %291 = load i8, ptr %290, align 16
  %292 = sext i8 %291 to i32
  store i32 %292, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %35) #4
  br label %373

293:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %36) #4
  %294 = getelementptr inbounds [1024 x i8], ptr %36, i64 0, i64 0
  %295 = load i32, ptr %3, align 4
  %296 = add nsw i32 %295, 40
  %297 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %294, i64 noundef 1024, ptr noundef @.str, i32 noundef %296) #4
  %298 = getelementptr inbounds [1024 x i8], ptr %36, i64 0, i64 0
  %299 = load i8, ptr %298, align 16
  %300 = sext i8 %299 to i32
  store i32 %300, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %36) #4
  br label %373

301:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %37) #4
  %302 = getelementptr inbounds [1024 x i8], ptr %37, i64 0, i64 0
  %303 = load i32, ptr %3, align 4
  %304 = add nsw i32 %303, 41
  %305 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %302, i64 noundef 1024, ptr noundef @.str, i32 noundef %304) #4
  %306 = getelementptr inbounds [1024 x i8], ptr %37, i64 0, i64 0
  %307 = load i8, ptr %306, align 16
  %308 = sext i8 %307 to i32
  store i32 %308, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %37) #4
  br label %373

309:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %38) #4
  %310 = getelementptr inbounds [1024 x i8], ptr %38, i64 0, i64 0
  %311 = load i32, ptr %3, align 4
  %312 = add nsw i32 %311, 42
  %313 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %310, i64 noundef 1024, ptr noundef @.str, i32 noundef %312) #4
  %314 = getelementptr inbounds [1024 x i8], ptr %38, i64 0, i64 0
  %315 = load i8, ptr %314, align 16
  %316 = sext i8 %315 to i32
  store i32 %316, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %38) #4
  br label %373

317:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %39) #4
  %318 = getelementptr inbounds [1024 x i8], ptr %39, i64 0, i64 0
  %319 = load i32, ptr %3, align 4
  %320 = add nsw i32 %319, 43
  %321 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %318, i64 noundef 1024, ptr noundef @.str, i32 noundef %320) #4
  %322 = getelementptr inbounds [1024 x i8], ptr %39, i64 0, i64 0
  %323 = load i8, ptr %322, align 16
  %324 = sext i8 %323 to i32
  store i32 %324, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %39) #4
  br label %373

325:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %40) #4
  %326 = getelementptr inbounds [1024 x i8], ptr %40, i64 0, i64 0
  %327 = load i32, ptr %3, align 4
  %328 = add nsw i32 %327, 44
  %329 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %326, i64 noundef 1024, ptr noundef @.str, i32 noundef %328) #4
  %330 = getelementptr inbounds [1024 x i8], ptr %40, i64 0, i64 0
  %331 = load i8, ptr %330, align 16
  %332 = sext i8 %331 to i32
  store i32 %332, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %40) #4
  br label %373

333:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %41) #4
  %334 = getelementptr inbounds [1024 x i8], ptr %41, i64 0, i64 0
  %335 = load i32, ptr %3, align 4
  %336 = add nsw i32 %335, 45
  %337 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %334, i64 noundef 1024, ptr noundef @.str, i32 noundef %336) #4
  %338 = getelementptr inbounds [1024 x i8], ptr %41, i64 0, i64 0
  %339 = load i8, ptr %338, align 16
  %340 = sext i8 %339 to i32
  store i32 %340, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %41) #4
  br label %373

341:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %42) #4
  %342 = getelementptr inbounds [1024 x i8], ptr %42, i64 0, i64 0
  %343 = load i32, ptr %3, align 4
  %344 = add nsw i32 %343, 46
  %345 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %342, i64 noundef 1024, ptr noundef @.str, i32 noundef %344) #4
  %346 = getelementptr inbounds [1024 x i8], ptr %42, i64 0, i64 0
  %347 = load i8, ptr %346, align 16
  %348 = sext i8 %347 to i32
  store i32 %348, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %42) #4
  br label %373

349:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %43) #4
  %350 = getelementptr inbounds [1024 x i8], ptr %43, i64 0, i64 0
  %351 = load i32, ptr %3, align 4
  %352 = add nsw i32 %351, 47
  %353 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %350, i64 noundef 1024, ptr noundef @.str, i32 noundef %352) #4
  %354 = getelementptr inbounds [1024 x i8], ptr %43, i64 0, i64 0
  %355 = load i8, ptr %354, align 16
  %356 = sext i8 %355 to i32
  store i32 %356, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %43) #4
  br label %373

357:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %44) #4
  %358 = getelementptr inbounds [1024 x i8], ptr %44, i64 0, i64 0
  %359 = load i32, ptr %3, align 4
  %360 = add nsw i32 %359, 48
  %361 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %358, i64 noundef 1024, ptr noundef @.str, i32 noundef %360) #4
  %362 = getelementptr inbounds [1024 x i8], ptr %44, i64 0, i64 0
  %363 = load i8, ptr %362, align 16
  %364 = sext i8 %363 to i32
  store i32 %364, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %44) #4
  br label %373

365:                                              ; preds = %49
  call void @llvm.lifetime.start.p0(ptr %45) #4
  %366 = getelementptr inbounds [1024 x i8], ptr %45, i64 0, i64 0
  %367 = load i32, ptr %3, align 4
  %368 = add nsw i32 %367, 49
  %369 = call i32 (ptr, i64, ptr, ...) @snprintf(ptr noundef %366, i64 noundef 1024, ptr noundef @.str, i32 noundef %368) #4
  %370 = getelementptr inbounds [1024 x i8], ptr %45, i64 0, i64 0
  %371 = load i8, ptr %370, align 16
  %372 = sext i8 %371 to i32
  store i32 %372, ptr %4, align 4
  store i32 2, ptr %5, align 4
  call void @llvm.lifetime.end.p0(ptr %45) #4
  br label %373

373:                                              ; preds = %49, %365, %357, %349, %341, %333, %325, %317, %309, %301, %293, %285, %277, %269, %261, %253, %245, %237, %229, %221, %213, %205, %197, %189, %181, %173, %165, %157, %149, %141, %133, %125, %117, %109, %101, %93, %85, %77, %69, %61, %53
  %374 = load i32, ptr %3, align 4
  %375 = sub nsw i32 %374, 1
  %376 = call i32 @descend(i32 noundef %375)
  %377 = mul nsw i32 %376, 3
  %378 = load i32, ptr %4, align 4
  %379 = add nsw i32 %377, %378
  %380 = srem i32 %379, 1000
  store i32 %380, ptr %2, align 4
  store i32 1, ptr %5, align 4
  br label %381

381:                                              ; preds = %373, %48
  call void @llvm.lifetime.end.p0(ptr %4) #4
  %382 = load i32, ptr %2, align 4
  ret i32 %382
}

declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

declare i32 @snprintf(ptr noundef, i64 noundef, ptr noundef, ...) #2

declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

define dso_local i32 @main() #0 {
  %1 = call i32 @descend(i32 noundef 3000)
  %2 = call i32 (ptr, ...) @printf(ptr noundef @.str.1, i32 noundef %1)
  ret i32 0
}

declare i32 @printf(ptr noundef, ...) #3

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #3 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #4 = { nounwind }

!llvm.module.flags = !{!0, !1, !2, !3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 8, !"PIC Level", i32 2}
!2 = !{i32 7, !"PIE Level", i32 2}
!3 = !{i32 7, !"uwtable", i32 2}
