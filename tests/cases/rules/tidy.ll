; run: opt --load-rules=../../examples/rules/tidy.rules -passes=tidy
define i32 @products(i32 %x) {
  %eightfold = mul nsw i32 8, %x
  %more = mul i32 %eightfold, 7
  ret i32 %more
}

define i128 @wide(i128 %x) {
  %r = mul i128 %x, 1267650600228229401496703205376
  ret i128 %r
}

define <2 x i8> @only_elementwise_files_take_vectors(<2 x i8> %x) {
  %r = mul <2 x i8> %x, splat (i8 4)
  ret <2 x i8> %r
}

define i8 @sums(i8 %x, ptr %p) {
  %a = add nsw i8 %x, 100
  %wraps = add nsw i8 %a, 100
  store i8 %wraps, ptr %p
  %used_twice = add i8 %x, 1
  %kept = add i8 %used_twice, 1
  %r = xor i8 %kept, %used_twice
  ret i8 %r
}

define i32 @masks(i8 %x) {
  %half = zext i8 %x to i16
  %wide = zext i16 %half to i32
  %needless = and i32 255, %wide
  %needed = and i32 %needless, 127
  ret i32 %needed
}

define half @floats(half %x) {
  %negated = fsub half -0.0, %x
  %kept = fsub half 0.0, %negated
  ret half %kept
}
