; run: opt -passes=shuffle-fold
define <3 x i8> @constants() {
  %r = shufflevector <2 x i8> <i8 1, i8 undef>, <2 x i8> <i8 3, i8 4>, <3 x i32> <i32 3, i32 poison, i32 1>
  ret <3 x i8> %r
}

define <2 x i8> @identity_of_the_second(<2 x i8> %x, <2 x i8> %y) {
  %r = shufflevector <2 x i8> %x, <2 x i8> %y, <2 x i32> <i32 poison, i32 3>
  ret <2 x i8> %r
}

; The lane of %x may be poison, and the undef may not.
define <2 x i8> @unchanged_undef_lane(<2 x i8> %x) {
  %r = shufflevector <2 x i8> %x, <2 x i8> undef, <2 x i32> <i32 0, i32 3>
  ret <2 x i8> %r
}

define <2 x i8> @through_a_wider_vector(<2 x i8> %x, <2 x i8> %y) {
  %wide = shufflevector <2 x i8> %x, <2 x i8> %y, <4 x i32> <i32 0, i32 2, i32 1, i32 3>
  %r = shufflevector <4 x i8> %wide, <4 x i8> poison, <2 x i32> <i32 3, i32 0>
  ret <2 x i8> %r
}

define <4 x i8> @two_blends(<4 x i8> %x) {
  %once = shufflevector <4 x i8> %x, <4 x i8> splat (i8 7), <4 x i32> <i32 0, i32 5, i32 2, i32 3>
  %r = shufflevector <4 x i8> %once, <4 x i8> splat (i8 9), <4 x i32> <i32 0, i32 1, i32 2, i32 7>
  ret <4 x i8> %r
}

define <vscale x 2 x i8> @unchanged_scalable(<vscale x 2 x i8> %x) {
  %r = shufflevector <vscale x 2 x i8> %x, <vscale x 2 x i8> poison, <vscale x 2 x i32> zeroinitializer
  ret <vscale x 2 x i8> %r
}

define <2 x i8> @sinks_but_not_into_a_loop(<2 x i8> %x, ptr %p, i1 %c) {
entry:
  %stays = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 1>
  %sinks = shufflevector <2 x i8> %x, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  br label %loop

loop:
  store <2 x i8> %stays, ptr %p
  br i1 %c, label %loop, label %done

done:
  ret <2 x i8> %sinks
}
