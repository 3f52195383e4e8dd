; ModuleID = '<stdin>'
source_filename = "metadata"

@counter = global i32 0, !dbg !0

define i32 @f(i32 %x, i32 %y) !dbg !28 {
  %slot = alloca i32, align 4, !DIAssignID !31
    #dbg_assign(i32 poison, !32, !DIExpression(), !31, ptr %slot, !DIExpression(), !33)
    #dbg_declare(ptr %slot, !34, !DIExpression(), !33)
    #dbg_value(!DIArgList(i32 %x, i32 %sum, i32 3), !32, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_arg, 2, DW_OP_mul, DW_OP_stack_value), !33)
    #dbg_value(!9, !32, !DIExpression(DW_OP_constu, 18446744073709551615, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !33)
    #dbg_label(!35, !33)
  %sum = add i32 %x, %y, !dbg !33, !\31st\20kind !8
  ret i32 %sum, !dbg !36
}

!llvm.dbg.cu = !{!4}
!llvm.module.flags = !{!7}
!odd\20name = !{!8, !10, !14, !15, !16, !17, !18, !21, !23, !24, !25, !26, !27}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "counter", scope: !2, type: !3, isLocal: false, isDefinition: true)
!2 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !5, producer: "a; \22b\22 {", isOptimized: true, flags: "-O2", runtimeVersion: 0, emissionKind: FullDebug, globals: !6, dwoId: 18446744073709551615, nameTableKind: None)
!5 = !DIFile(filename: "f.cc", directory: "/", checksumkind: CSK_MD5, checksum: "000102030405060708090a0b0c0d0e0f", source: "int f();\0A")
!6 = !{!0}
!7 = !{i32 2, !"Debug Info Version", i32 3}
!8 = !{null, !"\00", ptr @f, double 5.000000e-01, !9, !DIExpression(DW_OP_deref)}
!9 = !{}
!10 = distinct !DICompositeType(tag: DW_TAG_array_type, baseType: !3, size: 64, elements: !11, identifier: "id")
!11 = !{!12, !13}
!12 = !DISubrange(count: -1, lowerBound: -3)
!13 = !DIGenericSubrange(count: !DIExpression(DW_OP_constu, 1), lowerBound: 0, stride: 4)
!14 = !DIDerivedType(tag: DW_TAG_member, name: "m", baseType: !3, size: 3, offset: 5, flags: DIFlagPublic | DIFlagBitField, extraData: i64 0)
!15 = !DIEnumerator(name: "huge", value: 340282366920938463463374607431768211455, isUnsigned: true)
!16 = !DITemplateValueParameter(tag: DW_TAG_GNU_template_template_param, name: "T", value: !"vector")
!17 = !GenericDINode(tag: DW_TAG_entry_point, header: "h", operands: {!8, null, !"s"})
!18 = !DIMacroFile(line: 1, file: !5, nodes: !19)
!19 = !{!20}
!20 = !DIMacro(type: DW_MACINFO_define, line: 2, name: "N", value: "1")
!21 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !4, entity: !22)
!22 = !DIModule(scope: null, name: "M", configMacros: "-DX", includePath: "/")
!23 = !DIObjCProperty(name: "p", file: !5, line: 1, setter: "set:", getter: "get", attributes: 7, type: !3)
!24 = !DIStringType(name: "s", stringLengthExpression: !DIExpression(DW_OP_push_object_address), size: 8)
!25 = !DISubrangeType(name: "r", size: 8, baseType: !3, lowerBound: i64 -1, upperBound: i64 7)
!26 = !DIFixedPointType(name: "q", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: -24)
!27 = !DICommonBlock(scope: !28, declaration: !1, name: "c")
!28 = distinct !DISubprogram(name: "f", scope: !5, file: !5, line: 1, type: !29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !4, keyInstructions: true)
!29 = !DISubroutineType(cc: DW_CC_normal, types: !30)
!30 = !{!3, null}
!31 = distinct !DIAssignID()
!32 = !DILocalVariable(name: "x", arg: 1, scope: !28, type: !3)
!33 = !DILocation(line: 2, column: 3, scope: !28)
!34 = !DILocalVariable(name: "slot", scope: !28, type: !3, align: 32)
!35 = !DILabel(scope: !28, name: "again", file: !5, line: 3, column: 1)
!36 = !DILocation(line: 4, scope: !37, isImplicitCode: true, atomGroup: 2305843009213693951, atomRank: 1)
!37 = !DILexicalBlockFile(scope: !28, file: !5, discriminator: 2)
