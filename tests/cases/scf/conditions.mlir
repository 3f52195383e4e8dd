// run: opt -passes=canonicalize
func.func private @next(i8) -> i8
func.func private @use(i1)
func.func @becomes_select(%c: i1, %a: i8, %b: i8) -> i8 {
  %r = scf.if %c -> i8 { scf.yield %a : i8 } else { scf.yield %b : i8 }
  return %r : i8
}
func.func @neighbours(%c: i1, %a: i8) -> i8 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %first = scf.if %c -> i8 {
    %x = func.call @next(%a) : (i8) -> i8
    scf.yield %x : i8
  } else {
    scf.yield %a : i8
  }
  scf.if %not {
    %y = func.call @next(%first) : (i8) -> i8
    func.call @use(%c) : (i1) -> ()
  }
  return %first : i8
}
// %inner may be poison where %outer is false, so they are joined by a select.
func.func @nested(%outer: i1, %inner: i1, %other: i1) {
  scf.if %outer {
    scf.if %inner { func.call @use(%other) : (i1) -> () }
  } else {
  }
  return
}
func.func @decided(%a: i8, %b: i8) -> (i8, i8) {
  %two = arith.constant 2 : index
  %chosen = scf.index_switch %two -> i8
  case 2 { scf.yield %b : i8 }
  default { scf.yield %a : i8 }
  %kept = scf.execute_region -> i8 no_inline {
    %x = func.call @next(%a) : (i8) -> i8
    scf.yield %x : i8
  }
  return %chosen, %kept : i8, i8
}

// A run of neighbours: one is the opposite, one has no results, and each reads those before it.
func.func @merges_a_run(%c: i1, %x: i32, %m: memref<i32>) -> (i32, i32, i32) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %first = scf.if %c -> i32 {
    %held = memref.load %m[] : memref<i32>
    scf.yield %held : i32
  } else {
    scf.yield %x : i32
  }
  scf.if %c {
    memref.store %x, %m[] : memref<i32>
  }
  %second = scf.if %not -> i32 {
    %square = arith.muli %first, %first : i32
    scf.yield %square : i32
  } else {
    %quotient = arith.divui %x, %first : i32
    scf.yield %quotient : i32
  }
  %third = scf.if %c -> i32 {
    %sum = arith.addi %first, %second : i32
    scf.yield %sum : i32
  } else {
    %rest = arith.remui %second, %first : i32
    scf.yield %rest : i32
  }
  return %first, %second, %third : i32, i32, i32
}
