// run: opt -passes=canonicalize
func.func private @next(i8) -> i8
func.func private @visit(index, index)
// From 100 to -100 there is no step as signed numbers, and one as unsigned ones.
func.func @trips(%a: i8) -> (i8, i8) {
  %low = arith.constant 100 : i8
  %high = arith.constant -100 : i8
  %none = scf.for %i = %low to %high step %low iter_args(%x = %a) -> i8 : i8 {
    %y = func.call @next(%x) : (i8) -> i8
    scf.yield %y : i8
  }
  %once = scf.for unsigned %i = %low to %high step %low iter_args(%x = %a) -> i8 : i8 {
    %y = func.call @next(%i) : (i8) -> i8
    scf.yield %y : i8
  }
  return %none, %once : i8, i8
}
// Without `nsw` the upper bound may wrap, and the loop not run.
func.func @may_not_run(%a: i8, %b: i8) -> i8 {
  %one = arith.constant 1 : i8
  %end = arith.addi %a, %one : i8
  %r = scf.for %i = %a to %end step %one iter_args(%x = %a) -> i8 : i8 { scf.yield %b : i8 }
  return %r : i8
}
func.func @repeated_test(%a: i8, %limit: i8) -> i8 {
  %r:2 = scf.while (%x = %a) : (i8) -> (i8, i8) {
    %less = arith.cmpi slt, %x, %limit : i8
    scf.condition(%less) %x, %x : i8, i8
  } do {
  ^bb0(%y: i8, %z: i8):
    %done = arith.cmpi sge, %y, %limit : i8
    %chosen = arith.select %done, %a, %z : i8
    %next = func.call @next(%chosen) : (i8) -> i8
    scf.yield %next : i8
  }
  return %r#1 : i8
}
func.func @grids(%n: index, %t: tensor<4xi8>, %part: tensor<2xi8>) -> (index, tensor<4xi8>) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i, %j) = (%zero, %zero) to (%one, %n) step (%one, %one) {
    scf.parallel (%k) = (%zero) to (%n) step (%one) { func.call @visit(%j, %k) : (index, index) -> () }
  }
  %sum = scf.parallel (%i) = (%zero) to (%one) step (%one) init (%n) -> index {
    scf.reduce(%one : index) {
    ^bb0(%a: index, %b: index):
      %c = arith.addi %a, %b : index
      scf.reduce.return %c : index
    }
  }
  scf.forall (%i, %j) in (%one, %n) { func.call @visit(%i, %j) : (index, index) -> () }
  %filled = scf.forall (%i) in (1) shared_outs(%out = %t) -> (tensor<4xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%n] [2] [1] : tensor<2xi8> into tensor<4xi8>
    }
  }
  return %sum, %filled : index, tensor<4xi8>
}
