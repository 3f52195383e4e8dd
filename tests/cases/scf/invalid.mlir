// run: opt
func.func @case0(%c: i1) {
  %0 = scf.if %c -> i1 { scf.yield %c : i1 }
  return
}
func.func @case1(%i: index) {
  scf.for %j = %i to %i step %i { scf.yield %j : index }
  return
}
func.func @case2(%c: i1) {
  scf.while : () -> () { scf.condition(%c) %c : i1 } do { scf.yield }
  return
}
func.func @case3(%i: index) {
  scf.index_switch %i case 7 { scf.yield } case 7 { scf.yield } default {}
  return
}
func.func @case4(%i: index) {
  scf.parallel (%j, %k) = (%i) to (%i) step (%i) {}
  return
}
func.func @case5(%i: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%j) = (%i) to (%i) step (%zero) {}
  return
}
func.func @case6(%i: index, %c: i1) {
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
    scf.reduce(%j : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %c : i1
    }
  }
  return
}
func.func @case7() {
  scf.forall (%i, %j) in (2) {}
  return
}
func.func @case8(%t: tensor<2xi8>) {
  scf.forall (%i) in (1) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %t[0] [2] [1] : tensor<2xi8> into tensor<2xi8>
    }
  }
  return
}
