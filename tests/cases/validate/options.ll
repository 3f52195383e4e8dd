; run: opt --load-pass-plugin={wrong-passes} --validate --solver=none --reproducer=/dev/null -passes=drop-store,drop-store<first>
@count = global i8 0

define void @reset() {
  %scratch = alloca i8
  store i8 0, ptr @count
  store i8 0, ptr %scratch
  ret void
}
