; run: opt -passes=cse
define i32 @unreachable(i32 %x) {
entry:
  ret i32 %x

one:
  %a = shl i32 %x, 1
  %b = shl i32 %x, 1
  ret i32 %b

two:
  %c = shl i32 %x, 1
  ret i32 %c
}
