// run: run
func.func @main() {
  %most = arith.constant 127 : i8
  %x = arith.addi %most, %most overflow<nsw> : i8
  vector.print %x : i8
  return
}
