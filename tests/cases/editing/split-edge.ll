; run: opt --load-pass-plugin={phiral-test-examples} -passes=trace-branches
@.str = constant i8 0

define i32 @pick(i32 %x) {
entry:
  switch i32 %x, label %done [ i32 1, label %done ]
done:
  %r = phi i32 [ 7, %entry ], [ 7, %entry ]
  ret i32 %r
}

define void @unwinds() personality ptr null {
  invoke void @unwinds() to label %done unwind label %pad
pad:
  %thrown = landingpad i32 cleanup
  br label %done
done:
  ret void
}
