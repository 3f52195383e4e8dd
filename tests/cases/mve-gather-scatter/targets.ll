; run: opt -passes=mve-gather-scatter
target triple = "thumbv8.1m.main-none-none-eabi"

define void @plain(<4 x ptr> %p) nounwind {
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> zeroinitializer, <4 x ptr> align 4 %p, <4 x i1> splat (i1 true))
  ret void
}

define void @by_feature(<4 x ptr> %p) "target-features"="+mve" {
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> zeroinitializer, <4 x ptr> align 4 %p, <4 x i1> splat (i1 true))
  ret void
}

define void @by_processor(<4 x ptr> %p) "target-cpu"="cortex-m55" {
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> zeroinitializer, <4 x ptr> align 4 %p, <4 x i1> splat (i1 true))
  ret void
}

define void @turned_off(<4 x ptr> %p) "target-cpu"="cortex-m55" "target-features"="-mve" {
  call void @llvm.masked.scatter.v4i32.v4p0(<4 x i32> zeroinitializer, <4 x ptr> align 4 %p, <4 x i1> splat (i1 true))
  ret void
}
