; run: run
define void @again() {
  call void @again()
  ret void
}

define void @main() {
  call void @again()
  ret void
}
