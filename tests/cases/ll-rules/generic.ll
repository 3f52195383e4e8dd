; run: opt --emit=generic
@limit = constant i32 100

define i32 @clamp(ptr noundef %p) {
entry:
  %x = load i32, ptr %p, align 4, !noundef !0
  %y = add nsw i32 %x, 1
  %z = call i32 @llvm.smin.i32(i32 %y, i32 100)
  ret i32 %z
}

!0 = !{}
