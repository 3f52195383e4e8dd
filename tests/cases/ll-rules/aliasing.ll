; run: opt
define void @sound(ptr %p) {
  store i8 0, ptr %p, !tbaa !{!3, !1, i64 4}
  store i32 0, ptr %p, !tbaa !{!3, !4, i64 0}
  store i32 0, ptr %p, !tbaa !{!"old", !0, i64 1}
  store i32 0, ptr %p, !tbaa !{!6, !5, i64 4, i64 4}
  store i32 0, ptr %p, !noalias !{!7}, !llvm.access.group !{!9}
  ret void
}

define void @unsound(ptr %p) {
  store i32 0, ptr %p, !tbaa !{!3, !2, i64 4}
  store i32 0, ptr %p, !tbaa !{!3, !2, i64 2}
  store i32 0, ptr %p, !tbaa !{!3, !3, i64 0}
  store i32 0, ptr %p, !tbaa !{!5, !5, i64 0}
  store i32 0, ptr %p, !tbaa !{!10, !10, i64 0}
  store i32 0, ptr %p, !tbaa !{!{!"falling", !2, i64 4, !2, i64 0}, !2, i64 0}
  %sum = add i32 1, 2, !tbaa !{!2, !2, i64 0}
  store i32 0, ptr %p, !alias.scope !{!8}
  store i32 0, ptr %p, !llvm.access.group !{!{}}
  %touching = load i8, ptr %p, !range !{i8 0, i8 2, i8 2, i8 4}
  ret void
}

!0 = !{!"root"}
!1 = !{!"char", !0, i64 0}
!2 = !{!"int", !1, i64 0}
!3 = !{!"pair", !2, i64 0, !1, i64 4}
!4 = !{!"int", !1, i64 0}
!5 = !{!0, i64 4, !"int"}
!6 = !{!0, i64 8, !"pair", !5, i64 0, i64 4, !5, i64 4, i64 4}
!7 = distinct !{!7, !8}
!8 = distinct !{!8}
!9 = distinct !{}
!10 = !{!"circle", !10}
