; run: opt -passes=indvars
target datalayout = "e-i64:64-n8:16:32:64"

declare void @use(i64)
declare i32 @personality(...)

; The record follows the counter to its wide twin.
define i32 @f(i32 %n) personality ptr @personality !dbg !3 {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
    #dbg_value(i32 %i, !5, !DIExpression(), !7)
  %wide = sext i32 %i to i64, !dbg !7
  invoke void @use(i64 %wide) to label %latch unwind label %pad, !dbg !7
latch:
  %next = add nsw i32 %i, 1, !dbg !7
  %more = icmp slt i32 %next, %n, !dbg !7
  br i1 %more, label %loop, label %done
pad:
  %exception = landingpad { ptr, i32 } cleanup
  ret i32 %i
done:
  ret i32 %next
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "i", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
