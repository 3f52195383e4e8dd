// run: opt --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-op-generic --split-input-file
"t.first"() : () -> ()  "t.beside"() : () -> ()
toy.func @f(%x: i64) -> i64 {
  %sum = toy.add %x, %x : i64
  toy.return %sum loc("written":1:2)
}
// -----
  "t.later"() : () -> ()
