; run: opt --load-pass-plugin={phiral-test-examples} -passes=find-recursion --disable-output
@table = global ptr @leaf

define void @main() {
  call void @even()
  call void @spin()
  ret void
}

define void @even() {
  call void @odd()
  ret void
}

define void @odd() {
  call void @leaf(ptr @even)
  ret void
}

define void @spin() {
  call void @spin()
  ret void
}

declare void @leaf(ptr)
