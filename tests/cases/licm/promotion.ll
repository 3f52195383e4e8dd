; run: opt -passes=licm
define void @sum(ptr noalias %total, ptr %step, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %k = load i32, ptr %step
  %old = load i32, ptr %total
  %new = add i32 %old, %k
  store i32 %new, ptr %total
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
