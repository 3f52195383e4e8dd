; run: opt -passes=inline,symbol-dce
declare void @work(ptr)
declare i32 @unwinder(...)
declare i32 @other_unwinder(...)

define internal void @guarded() sspreq personality ptr @unwinder {
  invoke void @work(ptr null) to label %done unwind label %pad
pad:
  %thrown = landingpad i32 cleanup
  resume i32 %thrown
done:
  ret void
}

define internal void @between() {
  call void @guarded()
  ret void
}

define void @takes_over_at_second_hand() {
  call void @between()
  ret void
}

define void @has_another_personality() personality ptr @other_unwinder {
  call void @between()
  ret void
}

define void @lands_with_another_type() personality ptr @unwinder {
  call void @guarded()
  invoke void @work(ptr null) to label %done unwind label %pad
pad:
  %thrown = landingpad i64 cleanup
  resume i64 %thrown
done:
  ret void
}
