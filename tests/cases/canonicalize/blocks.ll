; run: opt -passes=canonicalize
declare void @use(i32)

; Each branch decides the next.
define i32 @chain(i32 %x) {
entry:
  br i1 true, label %left, label %right
left:
  br label %join
right:
  call void @use(i32 %x)
  br label %join
join:
  %key = phi i32 [ 2, %left ], [ %x, %right ]
  switch i32 %key, label %end [ i32 1, label %end
                                i32 2, label %two ]
two:
  %sum = add i32 7, %x
  br label %end
end:
  %result = phi i32 [ 0, %join ], [ 0, %join ], [ %sum, %two ]
  ret i32 %result
}

; An empty block goes, unless a phi tells it from others or it has a loop's hints.
define i32 @empty(i1 %c, i1 %d) {
entry:
  br i1 %c, label %skipped, label %work
work:
  call void @use(i32 1)
  br label %head
skipped:
  br label %head
head:
  call void @use(i32 2)
  br i1 %d, label %latch, label %choose
latch:
  br label %head, !llvm.loop !0
choose:
  br i1 %c, label %told, label %end
told:
  br label %end
end:
  %result = phi i32 [ 1, %choose ], [ 2, %told ]
  ret i32 %result
}

!0 = distinct !{!0}
