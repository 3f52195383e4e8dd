; run: opt -passes=licm
; A store leaves its loop unless the name of its function starts with `kept`.
@global = global i32 0

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nofree nosync
declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn nofree nosync
declare void @may_unwind() memory(none)
declare void @show(ptr)

define void @kept_other_threads(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr @global
  %w = add i32 %v, 1
  store i32 %w, ptr @global
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @private_slot(i1 %c) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %slot
  %w = add i32 %v, 1
  store i32 %w, ptr %slot
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  call void @show(ptr %slot)
  ret void
}

define void @kept_shared_slot(i1 %c) {
entry:
  %slot = alloca i32
  call void @show(ptr %slot)
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %slot
  %w = add i32 %v, 1
  store i32 %w, ptr %slot
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_seen_after_unwinding() {
entry:
  br label %loop
loop:
  %v = load i32, ptr @global
  %w = add i32 %v, 1
  store i32 %w, ptr @global
  call void @may_unwind()
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @unseen_after_unwinding(ptr dead_on_unwind %p) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p
  %w = add i32 %v, 1
  store i32 %w, ptr %p
  call void @may_unwind()
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_released() {
entry:
  br label %loop
loop:
  %v = load i32, ptr @global
  %w = add i32 %v, 1
  store i32 %w, ptr @global
  fence release
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_read_in_part() {
entry:
  br label %loop
loop:
  %v = load i32, ptr @global
  %w = add i32 %v, 1
  store i32 %w, ptr @global
  %part = load i8, ptr @global
  %wide = zext i8 %part to i32
  call void @use(i32 %wide)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @shared_exit(ptr %p, i1 %c) {
entry:
  br i1 %c, label %loop, label %exit
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  store i32 %i, ptr %p
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %count)
  ret void
}
