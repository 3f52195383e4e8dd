!row = !cells.row<ring>

func.func private @rule90(%row: !row) -> !row {
  %l = cells.left %row : !row
  %r = cells.right %row : !row
  %next = cells.xor %l, %r : !row
  return %next : !row
}

func.func @main() {
  %seed = cells.constant 0x80000000 : !row
  %steps = arith.constant 16 : i64
  %last = cells.evolve %now = %seed for %steps : !row {
    cells.show %now : !row
    %next = func.call @rule90(%now) : (!row) -> !row
    cells.yield %next : !row
  }
  return
}
