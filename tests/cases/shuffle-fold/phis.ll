; run: opt -passes=shuffle-fold
declare <2 x i8> @make()
declare i32 @personality(...)

define <2 x i8> @predecessor_listed_twice(i1 %c, <2 x i8> %x) {
entry:
  br i1 %c, label %twice, label %join

twice:
  br i1 %c, label %join, label %join

join:
  %v = phi <2 x i8> [ %x, %twice ], [ <i8 1, i8 2>, %entry ], [ %x, %twice ]
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define <2 x i8> @swapped_there_and_back(i1 %c) {
entry:
  br label %loop

loop:
  %v = phi <2 x i8> [ <i8 1, i8 2>, %entry ], [ %back, %loop ]
  %there = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  %sum = add <2 x i8> %there, <i8 3, i8 4>
  %back = shufflevector <2 x i8> %sum, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  br i1 %c, label %loop, label %done

done:
  ret <2 x i8> %back
}

define <2 x i8> @unchanged_invoke(i1 %c) personality ptr @personality {
entry:
  br i1 %c, label %call, label %join

call:
  %made = invoke <2 x i8> @make() to label %join unwind label %pad

pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %join

join:
  %v = phi <2 x i8> [ <i8 1, i8 2>, %entry ], [ %made, %call ], [ <i8 3, i8 4>, %pad ]
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  ret <2 x i8> %r
}

define void @unchanged_back_edge(ptr %p) {
entry:
  br label %loop

loop:
  %v = phi <2 x i8> [ <i8 1, i8 2>, %entry ], [ %next, %loop ]
  %r = shufflevector <2 x i8> %v, <2 x i8> poison, <2 x i32> <i32 1, i32 0>
  store <2 x i8> %r, ptr %p
  %next = call <2 x i8> @make()
  br label %loop
}
