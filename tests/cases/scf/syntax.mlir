// run: opt
func.func @conditions(%c: i1, %i: index) {
  scf.if %c {
  }
  %0 = scf.if %c -> index {
    scf.yield %i : index
  } else {
    scf.yield %i : index
  } {note}
  scf.index_switch %i
  case -2 {
    scf.yield
  }
  default {
  }
  %1 = scf.execute_region -> i1 no_inline {
    cf.br ^next
  ^next:
    scf.yield %c : i1
  }
  return
}
func.func @loops(%c: i1, %a: i8, %i: index) {
  scf.for %j = %i to %i step %i {
  }
  %0 = scf.for unsigned %j = %a to %a step %a iter_args(%sum = %a) -> (i8) : i8 {
    scf.yield %sum : i8
  }
  %1 = scf.while (%x = %a) : (i8) -> i1 {
    scf.condition(%c) %c : i1
  } do {
  ^bb0(%y: i1):
    scf.yield %a : i8
  } attributes {note}
  return
}
func.func @grids(%i: index, %t: tensor<4xi8>) {
  scf.parallel (%j, %k) = (%i, %i) to (%i, %i) step (%i, %i) {
  }
  %0 = scf.parallel (%j) = (%i) to (%i) step (%i) init (%i) -> index {
    scf.reduce(%j : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %b : index
    }
  }
  scf.forall (%j) = (1) to (%i) step (2) {
  }
  %1 = scf.forall (%j, %k) in (%i, 4) shared_outs(%out = %t) -> (tensor<4xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %out[0] [4] [1] : tensor<4xi8> into tensor<4xi8>
    }
  }
  return
}
