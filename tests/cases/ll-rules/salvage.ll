; run: opt -passes=dce
define void @f(i64 %a, i64 %b, i32 %c, ptr %p) !dbg !3 {
  %one = add i64 %a, 1
  %three = add i64 %one, 2
    #dbg_value(i64 %three, !5, !DIExpression(), !4)
  %less = sub i64 %a, 7
    #dbg_value(i64 %less, !5, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !4)
  %product = mul i64 %a, %b
  %masked = and i64 %product, -8
    #dbg_value(i64 %masked, !5, !DIExpression(), !4)
  %wide = sext i32 %c to i64
    #dbg_value(!DIArgList(i64 %a, i64 %wide), !5, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !4)
  %cell = getelementptr { i32, [4 x i16] }, ptr %p, i64 1, i32 1, i64 %b
    #dbg_value(ptr %cell, !5, !DIExpression(), !4)
    #dbg_declare(ptr %cell, !5, !DIExpression(), !4)
  %field = getelementptr i8, ptr %p, i64 16
    #dbg_declare(ptr %field, !5, !DIExpression(), !4)
  %below = icmp slt i32 %c, -1
    #dbg_value(i1 %below, !5, !DIExpression(), !4)
  %quotient = udiv i64 %a, 3
    #dbg_value(i64 %quotient, !5, !DIExpression(), !4)
  %loaded = load i64, ptr %p
  %after = add i64 %loaded, 1
    #dbg_value(i64 %after, !5, !DIExpression(), !4)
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
