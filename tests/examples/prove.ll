define i8 @src_double(i8 %x) {
  %sum = add nsw i8 %x, %x
  ret i8 %sum
}

define i8 @tgt_double(i8 %x) {
  %shifted = shl nsw i8 %x, 1
  ret i8 %shifted
}

define i1 @src_grows(i8 noundef %x) {
  %next = add i8 %x, 1
  %grows = icmp sgt i8 %next, %x
  ret i1 %grows
}

define i1 @tgt_grows(i8 noundef %x) {
  ret i1 true
}
