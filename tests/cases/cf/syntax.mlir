// run: opt
func.func @branches(%c: i1, %a: i8) {
  cf.assert %c, "it holds"
  cf.cond_br %c weights([9, 1]), ^wide(%a : i8), ^narrow
^wide(%b: i8):
  cf.switch %b : i8, [
    default: ^narrow,
    -1: ^wide(%a : i8),
    3: ^end
  ] {note}
^narrow:
  cf.switch %a : i8, [default: ^jump]
^jump:
  cf.br ^wide(%a : i8)
^end:
  %nothing = ub.poison : i8
  ub.unreachable
}
