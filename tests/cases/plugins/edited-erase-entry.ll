; run: opt --load-pass-plugin={phiral-test-faulty} -passes=erase-entry
define void @f(i32 %unused) {
  ret void
}
