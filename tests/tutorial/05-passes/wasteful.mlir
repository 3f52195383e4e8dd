!row = !cells.row<ring>

func.func private @smear(%row: !row) -> !row {
  %moved = cells.left %row : !row
  %wide = cells.or %row, %moved : !row
  return %wide : !row
}

func.func @play(%seed: !row, %n: i64) {
  %last = cells.evolve %now = %seed for %n : !row {
    %mask = func.call @smear(%seed) : (!row) -> !row
    %a = cells.xor %now, %mask : !row
    %b = cells.xor %mask, %now : !row
    cells.show %a : !row
    cells.yield %b : !row
  }
  %unseen = cells.count %last : !row
  return
}
