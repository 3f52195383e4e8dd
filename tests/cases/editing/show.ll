; run: opt --load-pass-plugin={phiral-test-examples} -passes=show-first --remarks --disable-output
define i32 @setup(i32 %x) !dbg !3 {
  %1 = mul nsw i32 %x, 3, !dbg !5
  ret i32 %1
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "src/setup.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "setup", file: !1, line: 10, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocation(line: 12, column: 9, scope: !3)
