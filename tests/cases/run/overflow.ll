; run: run
define i32 @clamp_next(i32 %x) {
  %next = add nsw i32 %x, 1
  %wrapped = icmp slt i32 %next, %x
  br i1 %wrapped, label %keep, label %step
keep:
  ret i32 %x
step:
  ret i32 %next
}

define i32 @main() {
  %result = call i32 @clamp_next(i32 2147483647)
  ret i32 0
}
