; run: opt
define i32 @f(i32 %x) {
  %y = add i32 %x, 1
  %y = add i32 %x, 2
  ret i32 %y
}
