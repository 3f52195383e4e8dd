; run: run --max-steps=1000
define void @main() {
  br label %loop
loop:
  br label %loop
}
