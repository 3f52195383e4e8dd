; run: opt --load-pass-plugin={phiral-test-examples} -passes=count-calls
declare i32 @rand()

define i32 @twice() noinline optnone {
  %a = call i32 @rand()
  %b = call i32 @rand()
  %most = call i32 @llvm.smax.i32(i32 %a, i32 %b)
  ret i32 %most
}

define i32 @main() {
  %result = call i32 @twice()
  ret i32 %result
}
