; run: opt -passes=dce
@target = global ptr blockaddress(@f, %9)

define i32 @f(i32 %0, ptr %1) {
  %3 = add i32 %0, 1
  %4 = mul i32 %0, 2
  indirectbr ptr %1, [label %9]
9:
  ret i32 %4
}
