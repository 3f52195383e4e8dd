; run: opt --load-pass-plugin={phiral-test-faulty} -passes=retype
define void @f(ptr %p) {
  %loaded = load i32, ptr %p
  %sum = add i32 %loaded, 1
  ret void
}
