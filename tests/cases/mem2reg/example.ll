; run: opt -passes=mem2reg
define i32 @sum_below(i32 %n) {
entry:
  %i = alloca i32
  %sum = alloca i32
  store i32 0, ptr %i
  store i32 0, ptr %sum
  br label %loop

loop:
  %index = load i32, ptr %i
  %old = load i32, ptr %sum
  %new = add i32 %old, %index
  store i32 %new, ptr %sum
  %next = add i32 %index, 1
  store i32 %next, ptr %i
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done

done:
  %result = load i32, ptr %sum
  ret i32 %result
}
