// run: opt
func.func @case0(%c: i1) {
  cf.cond_br %c weights([1, 2, 3]), ^next, ^next
  ^next:
  return
}
func.func @case1(%c: i1) {
  cf.cond_br %c weights([0, 0]), ^next, ^next
  ^next:
  return
}
func.func @case2(%a: i8) {
  cf.br ^next(%a : i8)
  ^next:
  return
}
func.func @case3(%a: i8) {
  cf.switch %a : i8, [default: ^next, 1: ^next(%a : i8)]
  ^next:
  return
}
func.func @case4(%a: i8) {
  "cf.switch"(%a)[^next, ^next] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i8) -> ()
  ^next:
  return
}
