; run: opt --load-pass-plugin={wrong-passes} --validate --solver=none --reproducer=/dev/null -passes=add-nsw
define i32 @next(i32 %x) {
  %next = add i32 %x, 1
  ret i32 %next
}
