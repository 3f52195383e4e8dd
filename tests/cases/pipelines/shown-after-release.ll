; run: opt -passes=mem2reg,symbol-dce --print-before=symbol-dce --filter-print-funcs=f
; The IR of `@f` is gone by the time that it is shown, and is made again.
define i32 @f(i1 %c) {
  %s = alloca i32
  store i32 1, ptr %s
  br i1 %c, label %a, label %b
a:
  store i32 2, ptr %s
  br label %b
b:
  %v = load i32, ptr %s
  ret i32 %v
}
