// run: opt -passes=canonicalize
func.func private @use(i1)
func.func @one_destination(%c: i1, %a: i8, %b: i8) -> i8 {
  cf.cond_br %c, ^end(%a : i8), ^end(%b : i8)
^end(%x: i8):
  return %x : i8
}
func.func @negated_and_known(%c: i1) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  cf.assert %true, "never fails"
  cf.cond_br %not weights([1, 9]), ^no, ^yes
^no:
  call @use(%c) : (i1) -> ()
  return
^yes:
  return
}
func.func @never(%c: i1) {
  cf.cond_br %c, ^dead, ^live
^dead:
  ub.unreachable
^live:
  return
}
// The second case of 2 must not come to light, and the inner switch knows that its flag is not 1.
func.func @switches(%flag: i8, %a: i8, %b: i8) -> i8 {
  cf.switch %flag : i8, [default: ^again, 1: ^end(%a : i8), 2: ^again, 2: ^end(%b : i8)]
^again:
  cf.switch %flag : i8, [default: ^end(%flag : i8), 1: ^end(%b : i8), 5: ^end(%a : i8)]
^end(%x: i8):
  return %x : i8
}
