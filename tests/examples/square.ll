define i32 @square(i32 %x) {
entry:
  %slot = alloca i32
  store i32 %x, ptr %slot
  %a = load i32, ptr %slot
  %b = load i32, ptr %slot
  %unused = add i32 %a, 1
  %product = mul i32 %a, %b
  ret i32 %product
}
