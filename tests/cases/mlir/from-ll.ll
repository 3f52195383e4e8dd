; run: opt --emit=generic
define i32 @count(i32 %"the limit") {
  br label %loop
loop:
  %i = phi i32 [ 0, %0 ], [ %next, %loop ]
  %next = add nsw i32 %i, 1
  %done = icmp eq i32 %next, %"the limit"
  br i1 %done, label %1, label %loop, !prof !0
1:
  ret i32 %i
}

!0 = !{!"branch_weights", i32 1, i32 9}
