; run: opt -passes=loop-simplify
declare void @may_throw()
declare i32 @personality(...)

; The inner loop continues the outer one and leaves both. Each loop keeps its own hints.
define void @nest(i8 %way) {
entry:
  br label %outer
outer:
  switch i8 %way, label %inner [ i8 0, label %done
                                 i8 1, label %outer
                                 i8 2, label %outer ], !llvm.loop !0
inner:
  switch i8 %way, label %inner [ i8 3, label %outer
                                 i8 4, label %done ], !llvm.loop !1
done:
  ret void
}

; A landing pad that the loop shares is split.
define void @shared_pad() personality ptr @personality {
entry:
  invoke void @may_throw() to label %loop unwind label %pad
loop:
  invoke void @may_throw() to label %loop unwind label %pad
pad:
  %from = phi i8 [ 0, %entry ], [ 1, %loop ]
  %exception = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %exception
}

; A funclet's pad is not.
define void @funclet() personality ptr @personality {
entry:
  invoke void @may_throw() to label %loop unwind label %pad
loop:
  invoke void @may_throw() to label %loop unwind label %pad
pad:
  %token = cleanuppad within none []
  cleanupret from %token unwind to caller
}

; The edges of an `indirectbr` stay. Those of a `callbr` can move.
define void @jumps(ptr %target) {
entry:
  indirectbr ptr %target, [label %first, label %done]
first:
  callbr void asm "", "!i"() to label %first [label %done]
done:
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1}
