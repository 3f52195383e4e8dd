; run: analyze
define i8 @f(ptr noalias %p, ptr %q, i8 %x) {
entry:
  %low = and i8 %x, 7
  %scaled = shl i8 %low, 2
  %odd = or i8 %scaled, 1
  store i8 %odd, ptr %p
  store i8 0, ptr %q
  %back = load i8, ptr %p
  ret i8 %back
}
