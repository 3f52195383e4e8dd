; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp --remarks --disable-output
define void @reasons(ptr %base, <4 x ptr> %four, <2 x ptr> %two, <8 x i16> %i, <16 x i16> %j) {
  %unaligned = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 2 %four, <4 x i1> splat (i1 true), <4 x i32> poison)
  %too_few = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> align 4 %two, <2 x i1> splat (i1 true), <2 x i32> poison)
  %signed = getelementptr i16, ptr %base, <8 x i16> %i
  %negative = call <8 x i16> @llvm.masked.gather.v8i16.v8p0(<8 x ptr> align 2 %signed, <8 x i1> splat (i1 true), <8 x i16> poison)
  %index = zext <16 x i16> %j to <16 x i32>
  %wide = getelementptr i8, ptr %base, <16 x i32> %index
  call void @llvm.masked.scatter.v16i8.v16p0(<16 x i8> zeroinitializer, <16 x ptr> align 1 %wide, <16 x i1> splat (i1 true))
  ret void
}
