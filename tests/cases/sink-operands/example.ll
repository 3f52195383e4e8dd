; run: opt -passes=sink-operands
target triple = "x86_64-unknown-linux-gnu"

define <4 x i32> @f(<4 x i32> %x, <4 x i32> %amounts, i1 %c) {
entry:
  br i1 %c, label %left, label %right

left:
  %a = shufflevector <4 x i32> %amounts, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %join

right:
  %b = shufflevector <4 x i32> %amounts, <4 x i32> poison, <4 x i32> zeroinitializer
  br label %join

join:
  %amount = phi <4 x i32> [ %a, %left ], [ %b, %right ]
  %shifted = shl <4 x i32> %x, %amount
  ret <4 x i32> %shifted
}
