; run: opt -passes=mem2reg
define void @f(i16 %short, i64 %whole) !dbg !3 {
  %small = alloca i16
    #dbg_declare(ptr %small, !5, !DIExpression(), !4)
  store i16 %short, ptr %small
  %pointed = alloca i16
    #dbg_value(ptr %pointed, !5, !DIExpression(DW_OP_deref), !4)
  store i16 %short, ptr %pointed
  %piece = alloca i16
    #dbg_declare(ptr %piece, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !4)
  store i16 %short, ptr %piece
  %full = alloca i64
    #dbg_declare(ptr %full, !5, !DIExpression(), !4)
  store i64 %whole, ptr %full
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 1, scope: !3)
!5 = !DILocalVariable(name: "v", scope: !3, type: !6)
!6 = !DIDerivedType(tag: DW_TAG_typedef, name: "word", baseType: !7)
!7 = !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed)
