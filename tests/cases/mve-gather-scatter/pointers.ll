; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
define <4 x i32> @next_field(<4 x ptr> %records) {
  %p = getelementptr i32, <4 x ptr> %records, i32 -127
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x i32> poison)
  ret <4 x i32> %x
}

; 512 is no immediate.
define void @far_field(<4 x ptr> %records, <4 x i32> %x) {
  %p = getelementptr i32, <4 x ptr> %records, i32 128
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %x, <4 x ptr> align 4 %p, <4 x i1> splat (i1 true))
  ret void
}

; Bytes have no form without a base, so the base is null.
define <4 x i8> @bytes(<4 x ptr> %p) {
  %x = call <4 x i8> @llvm.masked.gather.v4i8.v4p0(<4 x ptr> align 1 %p, <4 x i1> splat (i1 true), <4 x i8> poison)
  ret <4 x i8> %x
}
