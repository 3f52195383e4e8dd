// run: opt
// Each mistake follows a sound op of the same text.
func.func @parent(%c: i1) {
  scf.if %c {
    scf.yield
  }
  scf.yield
}
func.func @operand(%a: i32, %wide: i64) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.addi %a, %wide : i32
  return
}
func.func @twice(%a: i32) {
  %0 = "arith.addi"(%a, %a) : (i32, i32) -> i32
  %1 = "arith.addi"(%a, %a) : (i32, i32) -> i64
  %2 = "arith.addi"(%a, %a) : (i32, i32) -> i64
  return
}
