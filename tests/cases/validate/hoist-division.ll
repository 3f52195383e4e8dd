; run: opt --load-pass-plugin={wrong-passes} --validate --solver=none --reproducer=/dev/null -passes=hoist-division
define i32 @ratio(i32 %a, i32 %b) {
entry:
  %is_zero = icmp eq i32 %b, 0
  br i1 %is_zero, label %done, label %divide
divide:
  %quotient = udiv i32 %a, %b
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %quotient, %divide ]
  ret i32 %result
}
