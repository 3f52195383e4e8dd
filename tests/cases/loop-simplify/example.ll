; run: opt -passes=loop-simplify
define i32 @search(i32 %n, i1 %skip) {
entry:
  %empty = icmp eq i32 %n, 0
  br i1 %empty, label %done, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %one, %loop ], [ %two, %step ]
  %one = add i32 %i, 1
  br i1 %skip, label %step, label %loop

step:
  %two = add i32 %i, 2
  %more = icmp ult i32 %two, %n
  br i1 %more, label %loop, label %done

done:
  %result = phi i32 [ -1, %entry ], [ %two, %step ]
  ret i32 %result
}
