; run: opt -passes=mul-to-shl
define i32 @f(i32 %x) {
  %eight = add i32 3, 5
  %scaled = mul i32 %x, %eight
  %tripled = mul i32 %scaled, 3
  ret i32 %tripled
}
