// run: opt --allow-unregistered-dialect
// Ops that differ only in their names, equal operands, places or aliases share what is known of them.
#row = affine_map<(d0) -> (d0 * 4)>
func.func @first(%a: i32, %b: i32, %m: memref<?xi32>, %i: index, %j: index) {
  %0 = arith.subi %a, %a : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.subi %b, %a : i32 loc("x.c":1:2)
  %3 = arith.subi %b, %a : i32 loc("x.c":3:4)
  %4 = arith.subi %b, %a overflow<nsw> : i32
  %5 = arith.subi %b, %a {t.note} : i32
  %6 = affine.load %m[symbol(%i) + symbol(%i)] : memref<?xi32>
  %7 = affine.load %m[symbol(%i) + symbol(%j)] : memref<?xi32>
  %8 = arith.addi %a, %b {t.map = #row} : i32
  return
}
func.func @second(%a: i32, %b: i32) {
  %0 = arith.addi %a, %b {t.map = affine_map<(d0) -> (d0 * 4)>} : i32
  return
}
