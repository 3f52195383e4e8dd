; run: opt -passes=shuffle-fold
define <3 x float> @keeps_flags(i1 %c, <2 x float> %x) {
  %s = select nnan i1 %c, <2 x float> <float 1.0, float 2.0>, <2 x float> %x
  %r = shufflevector <2 x float> %s, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  ret <3 x float> %r
}

define <2 x float> @drops_flags_for_a_nan(i1 noundef %c, <2 x float> %x) {
  %s = select nnan i1 %c, <2 x float> <float 1.0, float 2.0>, <2 x float> %x
  %r = shufflevector <2 x float> %s, <2 x float> splat (float 0x7FF8000000000000), <2 x i32> <i32 1, i32 2>
  ret <2 x float> %r
}

define <2 x i8> @unchanged_poison_condition(i1 %c, <2 x i8> %x) {
  %s = select i1 %c, <2 x i8> <i8 1, i8 2>, <2 x i8> %x
  %r = shufflevector <2 x i8> %s, <2 x i8> undef, <2 x i32> <i32 1, i32 2>
  ret <2 x i8> %r
}

define <2 x i8> @unchanged_lanewise_condition(<2 x i1> %c) {
  %s = select <2 x i1> %c, <2 x i8> <i8 1, i8 2>, <2 x i8> <i8 3, i8 4>
  %r = shufflevector <2 x i8> %s, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @unchanged_no_arm_simplifies(i1 %c, <2 x i8> %x, <2 x i8> %y) {
  %s = select i1 %c, <2 x i8> %x, <2 x i8> %y
  %r = shufflevector <2 x i8> %s, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}
