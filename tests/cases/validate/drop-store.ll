; run: opt --load-pass-plugin={wrong-passes} --validate --solver=none --reproducer=/dev/null -passes=drop-store
%Counter = type { i64, i32 }

define void @bump(ptr %owner) {
  %counter = load ptr, ptr %owner
  %field = getelementptr inbounds %Counter, ptr %counter, i64 0, i32 1
  %old = load i32, ptr %field
  %new = add i32 %old, 1
  store i32 %new, ptr %field
  ret void
}
