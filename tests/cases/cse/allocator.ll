; run: opt -passes=cse
@count = global i32 0
declare ptr @allocate() allockind("alloc")

; The call could be erased if it were unused, but while it stays it may write.
define i32 @counted(ptr %out) {
  %before = load i32, ptr @count
  %memory = call ptr @allocate()
  %after = load i32, ptr @count
  store ptr %memory, ptr %out
  %difference = sub i32 %after, %before
  ret i32 %difference
}
