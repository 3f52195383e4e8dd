; run: opt --load-pass-plugin={phiral-test-examples} -passes=strip<name=callee>
declare void @callee()

define void @caller() {
  call void @callee()
  ret void
}
