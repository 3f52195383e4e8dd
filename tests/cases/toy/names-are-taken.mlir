// run: opt --allow-unregistered-dialect -passes=toy-to-ll --split-input-file
"other.thing"() {sym_name = "printf"} : () -> ()
toy.func @f(%x: i32) {
  toy.print %x
  toy.return
}
// -----
toy.func @f(%x: i32) {
  toy.print %x
  toy.return
}
toy.func @printf() {
  toy.return
}
// -----
"ll.datalayout"() {sym_name = #phiral.symbol<"target.", "datalayout">, value = "P1"} : () -> ()
toy.func @f() {
  toy.return
}
