; run: opt -passes=sccp
define i32 @steady(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %mode = phi i32 [ 1, %entry ], [ %new, %latch ]
  %is_usual = icmp eq i32 %mode, 1
  br i1 %is_usual, label %latch, label %change
change:
  br label %latch
latch:
  %new = phi i32 [ %mode, %head ], [ 2, %change ]
  %next = add i32 %i, %new
  %more = icmp slt i32 %next, %n
  br i1 %more, label %head, label %exit
exit:
  ret i32 %new
}
