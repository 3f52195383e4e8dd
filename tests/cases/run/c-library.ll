; run: run
; A constructor, a variadic function, a copy by value, the heap, formats, `exit` and a destructor.
target triple = "x86_64-unknown-linux-gnu"

@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @first, ptr null }]
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @last, ptr null }]
@words = constant [11 x i8] c"first\00last\00"
@integers = constant [45 x i8] c"[%4d|%-4d|%04d|%+d|%#x|%#o|%hhd|%llu|%.3s]\0A\00\00"
@floats = constant [30 x i8] c"[%f|%.0f|%e|%g|%g|%8.2f|%c]\0A\00\00"
@stdout = external global ptr

declare i32 @puts(ptr)
declare i32 @printf(ptr, ...)
declare i32 @fprintf(ptr, ptr, ...)
declare ptr @calloc(i64, i64)
declare ptr @realloc(ptr, i64)
declare ptr @strcpy(ptr, ptr)
declare void @free(ptr)
declare void @exit(i32)

define void @first() {
  call i32 @puts(ptr @words)
  ret void
}

define void @last() {
  call i32 @puts(ptr getelementptr inbounds (i8, ptr @words, i64 6))
  ret void
}

define i32 @second(ptr byval(i8) %copy, ...) {
  store i8 0, ptr %copy
  %list = alloca [3 x ptr]
  call void @llvm.va_start.p0(ptr %list)
  %skipped = va_arg ptr %list, double
  %value = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  ret i32 %value
}

define i32 @main() {
  %small = call ptr @calloc(i64 2, i64 3)
  call ptr @strcpy(ptr %small, ptr @words)
  %text = call ptr @realloc(ptr %small, i64 100)
  %status = call i32 (ptr, ...) @second(ptr byval(i8) %text, double 1.0, i32 3)
  call i32 (ptr, ...) @printf(ptr @integers, i32 1, i32 2, i32 -3, i32 4, i32 255, i32 8, i32 300, i64 -1, ptr %text)
  %out = load ptr, ptr @stdout
  call i32 (ptr, ptr, ...) @fprintf(ptr %out, ptr @floats, double 0.5, double 2.5, double 1234.5, double 1.0e20, double 0.25, double -1.0, i32 65)
  call void @free(ptr %text)
  call void @exit(i32 %status)
  unreachable
}
