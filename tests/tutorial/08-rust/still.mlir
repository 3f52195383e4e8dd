!row = !cells.row<ring>

func.func @still(%n: i64) -> !row {
  %seed = cells.constant 3 : !row
  %last = cells.evolve %now = %seed for %n : !row {
    cells.yield %now : !row
  }
  %moved = cells.left %last : !row
  return %moved : !row
}
