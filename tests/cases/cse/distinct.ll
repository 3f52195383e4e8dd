; run: opt -passes=cse
; Nothing here may merge.
declare void @use(...)

define void @f(i32 %x, i32 %y, ptr %p, i1 %c) {
entry:
  %sub = sub i32 %x, %y
  %swapped = sub i32 %y, %x
  %less = icmp slt i32 %x, %y
  %greater = icmp slt i32 %y, %x
  %below = icmp ult i32 %x, %y
  %byte = trunc i32 %x to i8
  %half = trunc i32 %x to i16
  %bytes = getelementptr i8, ptr %p, i32 %x
  %words = getelementptr i32, ptr %p, i32 %x
  %slot = alloca i32
  %other.slot = alloca i32
  %before = load i32, ptr %p
  store i8 0, ptr %p
  %after = load i32, ptr %p
  br i1 %c, label %left, label %right

left:
  %in.left = mul i32 %x, %y
  br label %join

right:
  %in.right = mul i32 %x, %y
  br label %join

join:
  %in.join = mul i32 %x, %y
  ret void
}
