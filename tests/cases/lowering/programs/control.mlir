// run: run
func.func private @putchar(i32) -> i32

func.func private @twice(%x: i32) -> i32 {
  %y = arith.addi %x, %x : i32
  return %y : i32
}

func.func private @classify(%x: i32) -> i32 {
  %ten = arith.constant 10 : i32
  cf.switch %x : i32, [default: ^out(%x : i32), 1: ^out(%ten : i32), 2: ^two]
^two:
  cf.br ^out(%ten : i32)
^out(%y: i32):
  return %y : i32
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %limit = arith.constant 100 : i32

  %f = func.constant @twice : (i32) -> i32
  %power:2 = scf.while (%x = %one, %n = %c0) : (i32, index) -> (i32, index) {
    %goes_on = arith.cmpi slt, %x, %limit : i32
    scf.condition(%goes_on) %x, %n : i32, index
  } do {
  ^bb0(%x: i32, %n: index):
    %y = func.call_indirect %f(%x) : (i32) -> i32
    %m = arith.addi %n, %c1 : index
    scf.yield %y, %m : i32, index
  }
  vector.print %power#0 : i32
  vector.print %power#1 : index

  %low = arith.constant 120 : i8
  %high = arith.constant 140 : i8
  %stride = arith.constant 8 : i8
  scf.for unsigned %i = %low to %high step %stride : i8 {
    vector.print %i : i8
  }

  scf.for %i = %c0 to %c3 step %c1 {
    %letter = scf.index_switch %i -> i32
    case 1 {
      %b = arith.constant 98 : i32
      scf.yield %b : i32
    }
    default {
      %a = arith.constant 97 : i32
      scf.yield %a : i32
    }
    func.call @putchar(%letter) : (i32) -> i32
    %n = arith.index_cast %i : index to i32
    %class = func.call @classify(%n) : (i32) -> i32
    vector.print %class : i32
  }

  %sum = scf.parallel (%i, %j) = (%c0, %c1) to (%c3, %c3) step (%c1, %c1) init (%c0) -> index {
    %product = arith.muli %i, %j : index
    scf.reduce(%product : index) {
    ^bb0(%a: index, %b: index):
      %both = arith.addi %a, %b : index
      scf.reduce.return %both : index
    }
  }
  vector.print %sum : index

  %cell = memref.alloca() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  scf.forall (%i) in (3) {
    %old = memref.atomic_rmw addi %one, %cell[] : (i32, memref<i32>) -> i32
  }
  %before = memref.atomic_rmw muli %limit, %cell[] : (i32, memref<i32>) -> i32
  %seen = memref.generic_atomic_rmw %cell[] : memref<i32> {
  ^bb0(%current: i32):
    %less = arith.subi %current, %before : i32
    memref.atomic_yield %less : i32
  }
  %after = memref.alloca_scope -> i32 {
    %inner = memref.alloca() : memref<i32>
    memref.copy %cell, %inner : memref<i32> to memref<i32>
    %x = memref.load %inner[] : memref<i32>
    memref.alloca_scope.return %x : i32
  }
  vector.print %seen : i32
  vector.print %after : i32

  %is_more = arith.cmpi sgt, %after, %limit : i32
  cf.assert %is_more, "it is more"
  %answer = scf.execute_region -> i32 {
    cf.cond_br %is_more, ^yes, ^no
  ^yes:
    scf.yield %one : i32
  ^no:
    scf.yield %zero : i32
  }
  vector.print %answer : i32
  vector.print str "100% done\n"
  return %zero : i32
}
