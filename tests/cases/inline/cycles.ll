; run: opt -passes=inline
declare void @mark(i32)

define void @ping() {
  call void @mark(i32 1)
  call void @pong()
  ret void
}

define void @pong() {
  call void @mark(i32 2)
  call void @ping()
  ret void
}

define void @apply(ptr %f) {
  call void %f(ptr %f)
  ret void
}

define void @leaf(ptr %unused) {
  call void @mark(i32 3)
  ret void
}

define void @caller() {
  call void @apply(ptr @leaf)
  call void @apply(ptr @apply)
  ret void
}
