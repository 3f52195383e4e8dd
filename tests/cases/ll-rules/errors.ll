; run: opt
define i32 @widen(i64 %x) {
  %y = zext i64 %x to i32
  ret i32 %y
}

define void @start() {
  call void @finish()
  ret void
}
