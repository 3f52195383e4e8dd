; run: opt -passes=inline
define internal i32 @clamp(i32 %x, i1 %wanted) {
entry:
  br i1 %wanted, label %test, label %keep
test:
  %negative = icmp slt i32 %x, 0
  br i1 %negative, label %zero, label %keep
zero:
  ret i32 0
keep:
  ret i32 %x
}

define i32 @both(i32 %a) {
entry:
  %same = call i32 @clamp(i32 %a, i1 false)
  %clamped = call i32 @clamp(i32 %same, i1 true)
  ret i32 %clamped
}
