@total = global i32 0

define i32 @record(i32 %amount) {
  %slot = alloca i32
  store i32 %amount, ptr @total
  store i32 0, ptr %slot
  %total = load i32, ptr @total
  ret i32 %total
}

define i32 @reset(ptr %count, ptr %limit, i32 %scale) {
  store i32 0, ptr %count
  %old = load i32, ptr %limit
  %scaled = mul i32 %old, %scale
  ret i32 %scaled
}

define i32 @main() {
  %count = alloca i32
  %three = call i32 @record(i32 3)
  %six = call i32 @reset(ptr %count, ptr @total, i32 2)
  ret i32 %six
}
