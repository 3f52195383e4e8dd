; run: opt
define void @spelling(ptr %p) {
  %x = loadi32, ptr %p
  ret void
}
define void @comma(i32 %x) {
  %y = add i32 %x 1
  ret void
}
define void @numbers(i32) {
  %1 = add i32 %0, 1
  ret void
}
define void @names(i32 %x) {
  %x = add i32 %y, 1
  %z = add i64 %x, 1
  br label %nowhere
z:
  ret void
}
define void @flag(i32 %x) {
  %y = add exact i32 %x, 1
  ret void
}
define void @result(ptr %p) {
  %x = store i32 0, ptr %p
  ret void
}
define void @ordering(ptr %p) {
  %x = load atomic i32, ptr %p, align 4
  ret void
}
define void @member({ i8 } %s) {
  %x = extractvalue { i8 } %s, 1
  ret void
}
define void @arguments() {
  call void (i32) @comma(i64 1)
  ret void
}
define void @terminator(i32 %x) {
  %y = add i32 %x, 1 ; Not part of the place.
next:
  ret void
}
define void @empty() {
}
