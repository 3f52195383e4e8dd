; run: opt -passes=cse,dce,symbol-dce,dce -opt-bisect-limit=3 -print-changed=diff -print-before=dce -filter-print-funcs=first
define i32 @first(i32 %a) {
  %x = add i32 %a, 1
  %y = add i32 %a, 1
  %unused = mul i32 %x, %y
  ret i32 %y
}

define internal void @second(i32 %a) {
  %x = add i32 %a, 2
  %y = add i32 %a, 2
  ret void
}
