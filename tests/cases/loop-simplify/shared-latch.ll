; run: opt -passes=loop-simplify
define void @both(i1 %a, i1 %b) {
entry:
  br label %outer
outer:
  br i1 %a, label %inner, label %exit
inner:
  br i1 %b, label %inner, label %outer, !llvm.loop !0
exit:
  ret void
}

define void @outer_alone(i1 %a, i1 %b) {
entry:
  br label %outer
outer:
  br i1 %a, label %inner, label %exit
inner:
  br i1 %b, label %rest, label %outer, !llvm.loop !0
rest:
  br label %inner
exit:
  ret void
}

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
