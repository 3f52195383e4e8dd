; run: opt --load-pass-plugin={phiral-test-examples} -passes=inline-first
define i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  ret i32 %product
}

define i32 @fourth(i32 %x) {
  %once = call i32 @square(i32 %x)
  %twice = call i32 @square(i32 %once)
  ret i32 %twice
}
