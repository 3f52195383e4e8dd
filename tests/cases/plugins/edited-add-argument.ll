; run: opt --load-pass-plugin={phiral-test-faulty} -passes=add-argument
define void @f(i32 %unused) {
  br label %next
next:
  ret void
}
