; run: opt -passes=mem2reg,cse,sink-operands,dce
define i32 @square_of_next(i32 %x) {
entry:
  %x.addr = alloca i32, align 4
  store i32 %x, ptr %x.addr, align 4
  %0 = load i32, ptr %x.addr, align 4
  %left = add nsw i32 %0, 1
  %1 = load i32, ptr %x.addr, align 4
  %right = add nsw i32 %1, 1
  %square = mul nsw i32 %left, %right
  ret i32 %square
}
