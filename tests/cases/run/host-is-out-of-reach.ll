; run: run
@name = constant [5 x i8] c"file\00"

declare i32 @puts(ptr)
declare i32 @remove(ptr)

define i32 @main() {
  call i32 @puts(ptr @name)
  %status = call i32 @remove(ptr @name)
  ret i32 %status
}
