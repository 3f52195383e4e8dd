; run: opt -passes=cse
; A load of 1 is replaced unless its name starts with `kept`.
declare void @use(...)

define void @types(ptr %p, ptr %q) {
  store i32 1, ptr %p, !tbaa !5
  store float 2.0, ptr %q, !tbaa !7
  store i32 2, ptr %q, !tbaa !6
  %field = load i32, ptr %p, !tbaa !5
  store i8 2, ptr %q, !tbaa !8
  %kept.char = load i32, ptr %p, !tbaa !5
  store i32 2, ptr %q, !tbaa !9
  %kept.int = load i32, ptr %p, !tbaa !5
  call void (...) @use(i32 %field, i32 %kept.char, i32 %kept.int)
  ret void
}

define void @scopes(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q, !noalias !13
  %inside = load i32, ptr %p, !alias.scope !13
  %kept = load i32, ptr %p, !alias.scope !14
  call void (...) @use(i32 %inside, i32 %kept)
  ret void
}

define void @invariant(ptr %p) {
  %first = load i32, ptr %p, !invariant.load !{}
  call void (...) @use(i32 %first)
  %again = load i32, ptr %p
  call void (...) @use(i32 %again)
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"float", !1, i64 0}
!4 = !{!"pair", !2, i64 0, !2, i64 4}
!5 = !{!4, !2, i64 0}
!6 = !{!4, !2, i64 4}
!7 = !{!3, !3, i64 0}
!8 = !{!1, !1, i64 0}
!9 = !{!2, !2, i64 0}
!10 = distinct !{!10}
!11 = distinct !{!11, !10}
!12 = distinct !{!12, !10}
!13 = !{!11}
!14 = !{!11, !12}
