; run: opt -passes=shuffle-fold
define <2 x i32> @f(i1 %c, <2 x i32> %x) {
  %swapped = shufflevector <2 x i32> %x, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %chosen = select i1 %c, <2 x i32> <i32 3, i32 4>, <2 x i32> %swapped
  %result = shufflevector <2 x i32> %chosen, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i32> %result
}
