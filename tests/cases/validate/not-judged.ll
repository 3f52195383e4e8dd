; run: opt --validate --solver=none --disable-output -passes=dce
define i32 @plain(i32 %x) {
  %unused = add i32 %x, 1
  ret i32 %x
}

define i32 @always_undefined(i32 %x) {
  %unused = add i32 %x, 1
  %value = load i32, ptr null
  ret i32 %value
}

define void @endless(i32 %x) {
  %unused = add i32 %x, 1
  br label %loop
loop:
  br label %loop
}

define void @scalable(<vscale x 4 x i32> %x) {
  %unused = add <vscale x 4 x i32> %x, %x
  ret void
}
