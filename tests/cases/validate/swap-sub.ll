; run: opt --load-pass-plugin={wrong-passes} --validate --solver=none --reproducer=/dev/null -passes=swap-sub
define i32 @distance(i32 %from, i32 %to) {
  %distance = sub i32 %to, %from
  ret i32 %distance
}
