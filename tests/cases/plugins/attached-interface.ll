; run: opt --load-pass-plugin={phiral-test-examples} -passes=cycles --stats --disable-output
; The division has a table of its own. The other ops get their dialect's, which lacks a method.
define i64 @f(i64 %x, ptr %p) {
  %half = udiv i64 %x, 2
  %next = getelementptr i8, ptr %p, i64 %half
  %low = trunc i64 %half to i16
  ret i64 %half
}
