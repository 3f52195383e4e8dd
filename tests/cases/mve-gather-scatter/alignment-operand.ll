; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
; Before LLVM 22 the alignment was an operand. The scatter is unaligned, and stays.
declare <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr>, i32, <4 x i1>, <4 x i32>)
declare void @llvm.masked.scatter.v4i32.v4p0(<4 x i32>, <4 x ptr>, i32, <4 x i1>)

define void @copy(<4 x ptr> %from, <4 x ptr> %to) {
  %x = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> %from, i32 4, <4 x i1> splat (i1 true), <4 x i32> poison)
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> %x, <4 x ptr> %to, i32 2, <4 x i1> splat (i1 true))
  ret void
}
