; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
; The pass-through value is extended as the load is.
define <4 x i32> @extending(ptr %base, <4 x i32> %i, <4 x i32> %limit, <4 x i16> %else) {
  %on = icmp slt <4 x i32> %i, %limit
  %p = getelementptr i16, ptr %base, <4 x i32> %i
  %x = call <4 x i16> @llvm.masked.gather.v4i16.v4p0(<4 x ptr> align 2 %p, <4 x i1> %on, <4 x i16> %else)
  %wide = sext <4 x i16> %x to <4 x i32>
  ret <4 x i32> %wide
}

define void @truncating(ptr %base, <8 x i8> %i, <8 x i16> %wide) {
  %index = zext <8 x i8> %i to <8 x i32>
  %p = getelementptr i8, ptr %base, <8 x i32> %index
  %x = trunc <8 x i16> %wide to <8 x i8>
  call void @llvm.masked.scatter.v8i8.v8p0(<8 x i8> %x, <8 x ptr> align 1 %p, <8 x i1> splat (i1 true))
  ret void
}

; What is the same in every lane goes into the base.
define <8 x half> @field(ptr %base, i32 %row, <8 x i16> %i) {
  %index = and <8 x i16> %i, splat (i16 63)
  %p = getelementptr { i32, [64 x half] }, ptr %base, i32 %row, i32 1, <8 x i16> %index
  %q = getelementptr half, <8 x ptr> %p, i32 3
  %x = call <8 x half> @llvm.masked.gather.v8f16.v8p0(<8 x ptr> align 2 %q, <8 x i1> splat (i1 true), <8 x half> poison)
  ret <8 x half> %x
}

; Offsets are unsigned, so the base moves to the lowest address.
define <8 x i16> @backwards(ptr %base) {
  %p = getelementptr i16, ptr %base, <8 x i8> <i8 0, i8 -1, i8 -2, i8 -3, i8 -4, i8 -5, i8 -6, i8 -128>
  %x = call <8 x i16> @llvm.masked.gather.v8i16.v8p0(<8 x ptr> align 2 %p, <8 x i1> splat (i1 true), <8 x i16> poison)
  ret <8 x i16> %x
}

; A narrow index is signed.
define <4 x float> @narrow_index(ptr %base, <4 x i8> %i) {
  %p = getelementptr float, ptr %base, <4 x i8> %i
  %x = call <4 x float> @llvm.masked.gather.v4f32.v4p0(<4 x ptr> align 4 %p, <4 x i1> splat (i1 true), <4 x float> poison)
  ret <4 x float> %x
}
