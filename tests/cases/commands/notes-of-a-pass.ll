; run: opt --load-pass-plugin={phiral-test-faulty} -passes=object
define void @f() {
  ret void
}
