; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
; Neighbours of a loaded index share one vector of addresses.
define void @neighbours(ptr %base, ptr %out) {
entry:
  br label %loop
loop:
  %i = load volatile <4 x i32>, ptr %out
  %before = add <4 x i32> %i, splat (i32 -1)
  %p.before = getelementptr i32, ptr %base, <4 x i32> %before
  %x.before = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p.before, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x.before, ptr %out
  %after = add <4 x i32> %i, splat (i32 1)
  %p.after = getelementptr i32, ptr %base, <4 x i32> %after
  %x.after = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p.after, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x.after, ptr %out
  %below = add <4 x i32> %i, splat (i32 64)
  %p.below = getelementptr i32, ptr %base, <4 x i32> %below
  %x.below = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %p.below, <4 x i1> splat (i1 true), <4 x i32> poison)
  store volatile <4 x i32> %x.below, ptr %out
  br label %loop
}
