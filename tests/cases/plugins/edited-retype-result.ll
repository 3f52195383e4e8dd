; run: opt --load-pass-plugin={phiral-test-faulty} -passes=retype-result
define void @f(i32 %x) {
  %sum = add i32 %x, 1
  %unused = mul i32 %sum, %sum
  ret void
}
