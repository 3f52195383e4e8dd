; run: opt -passes=mem2reg
define i32 @f(i32 %x, i1 %c) !dbg !3 {
entry:
  %declared = alloca i32
  %indirect = alloca i32
  %too.small = alloca i8
    #dbg_declare(ptr %declared, !5, !DIExpression(), !8)
    #dbg_value(ptr %indirect, !6, !DIExpression(DW_OP_deref), !8)
    #dbg_declare(ptr %too.small, !7, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !8)
  store i32 0, ptr %declared
  store i32 4, ptr %indirect
  store i8 5, ptr %too.small
  br i1 %c, label %set, label %join

set:
  store i32 %x, ptr %declared
  br label %join

join:
  %value = load i32, ptr %declared
  ret i32 %value
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !9, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DILocalVariable(name: "declared", scope: !3, type: !4)
!6 = !DILocalVariable(name: "indirect", scope: !3, type: !4)
!7 = !DILocalVariable(name: "large", scope: !3, type: !4)
!8 = !DILocation(line: 1, scope: !3)
!9 = !DISubroutineType(types: !{})
