; run: opt --load-pass-plugin={phiral-test-faulty} -passes=retype-argument
define void @f(i32 %unused) {
  ret void
}
