; run: opt -S -passes function(cse,loop(verify)),dce -verify-each -mattr -avx2 -j1
define i32 @f(i32 %x) {
  %sum = add i32 %x, 1
  %same = add i32 %x, 1
  %product = mul i32 %sum, %same
  ret i32 %product
}
