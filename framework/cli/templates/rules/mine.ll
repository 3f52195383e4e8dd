define i32 @example(i32 %a, i32 %b) {
  %sum = add nsw i32 %b, %a
  %same = sub i32 %sum, %b
  %eightfold = mul i32 %same, 8
  ret i32 %eightfold
}
