; run: opt -passes=licm
; A read leaves its loop unless the name of its function starts with `kept`.
@global = global i32 0

declare i1 @more() memory(inaccessiblemem: readwrite) nounwind willreturn nofree nosync
declare void @use(i32) memory(inaccessiblemem: readwrite) nounwind willreturn nofree nosync
declare void @may_stop() memory(none)
declare void @anything()
declare i32 @peek(ptr) memory(argmem: read) nounwind willreturn
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.experimental.guard(i1, ...)

define void @reading_call(ptr %p) {
entry:
  br label %loop
loop:
  %v = call i32 @peek(ptr %p)
  call void @use(i32 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_written(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p
  store volatile i32 0, ptr %q
  call void @use(i32 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_after_a_call_that_may_stop(ptr %p) {
entry:
  br label %loop
loop:
  call void @may_stop()
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_may_trap(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @cannot_trap(i1 %c) {
entry:
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr @global, !range !3, !noundef !{}
  call void @use(i32 %v)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_sanitized(i1 %c) sanitize_thread {
entry:
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr @global
  call void @use(i32 %v)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_perhaps_freed(ptr align 4 dereferenceable(4) %p, i1 %c) {
entry:
  call void @anything()
  br label %loop
loop:
  br i1 %c, label %then, label %latch
then:
  %v = load i32, ptr %p
  call void @use(i32 %v)
  br label %latch
latch:
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_acquire(ptr %p) {
entry:
  br label %loop
loop:
  %v = load i32, ptr %p
  fence acquire
  call void @use(i32 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @kept_scope_of_one_round(ptr %p, ptr %q) {
entry:
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  %v = load i32, ptr %p, !alias.scope !2
  store volatile i32 %v, ptr %q, !noalias !2
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @after_a_guard(ptr %p, i1 %c) {
entry:
  br label %loop
loop:
  call void (i1, ...) @llvm.experimental.guard(i1 %c) [ "deopt"() ]
  %v = load i32, ptr %p
  call void @use(i32 %v)
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @only_the_last(ptr %p) {
entry:
  br label %loop
loop:
  call void @anything()
  %v = load i32, ptr %p
  %more = call i1 @more()
  br i1 %more, label %loop, label %exit
exit:
  call void @use(i32 %v)
  ret void
}

define void @first_round_passes_the_check(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp ult i32 %i, 100
  br i1 %more, label %body, label %exit
body:
  %v = load i32, ptr %p
  %next = add i32 %i, %v
  br label %loop
exit:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = !{!1}
!3 = !{i32 0, i32 10}
