; run: opt -passes=myplugin
define i32 @scale(i32 %x) {
  %by8 = mul i32 %x, 8
  %by6 = mul i32 %by8, 6
  ret i32 %by6
}
