; run: run
@chosen = ifunc i32 (), ptr @resolver

define ptr @resolver() {
  ret ptr null
}

define i32 @main() {
  %status = call i32 @chosen()
  ret i32 %status
}
