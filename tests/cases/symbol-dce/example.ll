; run: opt -passes=symbol-dce
@table = global ptr @in_a_table
@unused_text = private constant [3 x i8] c"hi\00"

declare void @never_called()

define internal void @in_a_table() {
  ret void
}

define internal void @ping() {
  call void @pong(ptr @unused_text)
  ret void
}

define internal void @pong(ptr %text) {
  call void @ping()
  ret void
}
