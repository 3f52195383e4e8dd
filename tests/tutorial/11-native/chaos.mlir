!row = !cells.row<ring>

func.func private @rule30(%row: !row) -> !row {
  %west = cells.right %row : !row
  %east = cells.left %row : !row
  %either = cells.or %row, %east : !row
  %next = cells.xor %west, %either : !row
  return %next : !row
}

func.func @main() -> i32 {
  %seed = cells.constant 0x80000000 : !row
  %steps = arith.constant 24 : i64
  %last = cells.evolve %now = %seed for %steps : !row {
    cells.show %now with "@" : !row
    %next = func.call @rule30(%now) : (!row) -> !row
    cells.yield %next : !row
  }
  %success = arith.constant 0 : i32
  return %success : i32
}
