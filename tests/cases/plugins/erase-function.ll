; run: opt --load-pass-plugin={phiral-test-faulty} -passes=erase-function
define i32 @f(i32 %x) {
  %sum = add i32 %x, 1
  %same = add i32 %x, 1
  %product = mul i32 %sum, %same
  ret i32 %product
}
