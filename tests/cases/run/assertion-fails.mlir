// run: run
func.func @main() {
  %no = arith.constant false
  cf.assert %no, "it is not so"
  return
}
