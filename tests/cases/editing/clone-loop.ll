; run: opt --load-pass-plugin={phiral-test-examples} -passes=version-loop
define i32 @sum(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %twice = add i32 %next, %i
  ret i32 %twice
}

declare void @barrier() convergent

define void @pinned() {
entry:
  br label %loop
loop:
  call void @barrier()
  br label %loop
}
