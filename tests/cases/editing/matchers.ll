; run: opt --load-pass-plugin={phiral-test-examples} -passes=peepholes --validate
define i8 @commuted(i8 %a, i8 %b) {
  %either = or i8 %a, %b
  %both = and i8 %b, %a
  %r = sub i8 %either, %both
  ret i8 %r
}

define i8 @other_value(i8 %a, i8 %b, i8 %c) {
  %either = or i8 %a, %b
  %both = and i8 %a, %c
  %r = sub i8 %either, %both
  ret i8 %r
}

define i8 @sub_does_not_commute(i8 %a, i8 %b) {
  %either = or i8 %a, %b
  %both = and i8 %a, %b
  %r = sub i8 %both, %either
  ret i8 %r
}

define i8 @two_uses(i8 %a, i8 %b, ptr %p) {
  %either = or i8 %a, %b
  %both = and i8 %a, %b
  store i8 %both, ptr %p
  %r = sub i8 %either, %both
  ret i8 %r
}

define <2 x i1> @swapped_splat(<2 x i8> %a) {
  %next = add nsw <2 x i8> splat (i8 1), %a
  %r = icmp slt <2 x i8> %a, %next
  ret <2 x i1> %r
}

define i1 @may_wrap(i8 %a) {
  %next = add nuw i8 %a, 1
  %r = icmp sgt i8 %next, %a
  ret i1 %r
}
