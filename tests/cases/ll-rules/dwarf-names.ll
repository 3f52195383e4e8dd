; run: opt
!0 = !DIBasicType(name: "int", encoding: DW_ATE_singed)
!1 = !DIExpression(DW_OP_breg31, 0, DW_OP_dref)
