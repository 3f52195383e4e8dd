; run: opt -passes=lcssa
define i32 @find(ptr %cells, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %step ]
  %cell = getelementptr i8, ptr %cells, i32 %i
  %hit = load i1, ptr %cell
  br i1 %hit, label %found, label %step

step:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %missed

found:
  br label %done

missed:
  br label %done

done:
  ret i32 %i
}
