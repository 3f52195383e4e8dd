; run: opt
define void @no_closing_brace() {
  ret void

declare void @declared()

define void @extra_brace() {
  store { i8 { i8 1 }, ptr null
  ret void
}

define void @no_closing_quote() {
  call void asm "nop, ""()
  ret void
}

define void @no_opening_brace()
  ret void
}

define void @sound() {
  call void @declared()
  call void asm "nop", ""()
  ret void
}

define i32 @last() {
  ret i32 %missing
