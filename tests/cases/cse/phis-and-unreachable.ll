; run: opt -passes=cse
define i32 @phis(i32 %x, i32 %y, i1 %c) {
entry:
  br i1 %c, label %then, label %join

then:
  br label %join

join:
  %a = phi i32 [ %x, %entry ], [ %y, %then ]
  %reordered = phi i32 [ %y, %then ], [ %x, %entry ]
  %crossed = phi i32 [ %y, %entry ], [ %x, %then ]
  %first = xor i32 %a, %crossed
  %second = xor i32 %reordered, %crossed
  %both = sub i32 %first, %second
  ret i32 %both
}

define i32 @unreachable(i32 %x) {
entry:
  ret i32 %x

one:
  %a = shl i32 %x, 1
  %b = shl i32 %x, 1
  ret i32 %b

two:
  %c = shl i32 %x, 1
  ret i32 %c
}
