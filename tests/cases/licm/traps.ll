; run: opt -passes=licm
declare void @use(i32)

; Only the first division is sure to run. The loop has two ways in, so it gets a preheader.
define void @divisions(i32 %a, i32 %b, i1 %c, ptr %p) {
entry:
  br i1 %c, label %head, label %other
other:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ 1, %other ], [ %i, %latch ]
  br i1 %c, label %guarded, label %join
guarded:
  %maybe = udiv i32 %b, %a
  store i32 %maybe, ptr %p
  br label %join
join:
  %sure = udiv i32 %a, %b
  call void @use(i32 %sure)
  br label %latch
latch:
  %after_call = urem i32 %a, %b
  %safe = udiv i32 %a, 3
  br i1 %c, label %head, label %exit
exit:
  ret void
}
