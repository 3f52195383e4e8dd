; run: opt -passes=inline
define void @store(ptr %p, ptr %q) !dbg !3 {
    #dbg_value(ptr %p, !6, !DIExpression(), !7)
  store i32 1, ptr %p, !dbg !7, !alias.scope !10
  store i32 2, ptr %q, !dbg !7, !noalias !10
  ret void, !dbg !7
}

define void @twice(ptr %p, ptr %q) !dbg !4 {
  call void @store(ptr %p, ptr %q), !dbg !8
  call void @store(ptr %q, ptr %p), !dbg !8
  ret void, !dbg !8
}

define void @outer(ptr %p, ptr %q) !dbg !5 {
  call void @twice(ptr %p, ptr %q), !dbg !9
  ret void, !dbg !9
}

define void @without_debug_info(ptr %p, ptr %q) {
  call void @store(ptr %p, ptr %q)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "store", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = distinct !DISubprogram(name: "twice", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "outer", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "p", arg: 1, scope: !3, file: !1)
!7 = !DILocation(line: 1, scope: !3)
!8 = !DILocation(line: 2, scope: !4)
!9 = !DILocation(line: 3, scope: !5)
!10 = !{!11}
!11 = distinct !{!11, !12}
!12 = distinct !{!12}
