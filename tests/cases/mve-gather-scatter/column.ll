; run: opt -passes=mve-gather-scatter -mtriple=thumbv8.1m.main -mattr=+mve.fp
define <4 x i32> @column(ptr %matrix, i32 %rows) {
entry:
  br label %loop

loop:
  %row = phi <4 x i32> [ <i32 0, i32 1, i32 2, i32 3>, %entry ], [ %row.next, %loop ]
  %sum = phi <4 x i32> [ zeroinitializer, %entry ], [ %sum.next, %loop ]
  %left = phi i32 [ %rows, %entry ], [ %left.next, %loop ]
  %start = mul <4 x i32> %row, splat (i32 5)
  %index = add <4 x i32> %start, splat (i32 2)
  %cells = getelementptr i32, ptr %matrix, <4 x i32> %index
  %loaded = call <4 x i32> @llvm.masked.gather.v4i32.v4p0(<4 x ptr> align 4 %cells, <4 x i1> splat (i1 true), <4 x i32> poison)
  %sum.next = add <4 x i32> %sum, %loaded
  %row.next = add <4 x i32> %row, splat (i32 4)
  %left.next = add i32 %left, -4
  %again = icmp sgt i32 %left.next, 0
  br i1 %again, label %loop, label %done

done:
  ret <4 x i32> %sum.next
}
