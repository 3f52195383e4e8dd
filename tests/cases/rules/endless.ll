; run: opt --load-rules=../../examples/rules/endless.rules -passes=endless
define i32 @twice(i32 %x) {
  %same = xor i32 %x, 0
  %r = add i32 %same, %same
  ret i32 %r
}
