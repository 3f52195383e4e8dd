; run: opt --load-pass-plugin={phiral-test-examples} -passes=guard-divisions
define i32 @ratio(i32 %a, i32 %b) {
entry:
  %q = udiv i32 %a, %b
  br label %done
done:
  %r = phi i32 [ %q, %entry ]
  ret i32 %r
}
