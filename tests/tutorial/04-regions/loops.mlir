func.func @changes_shape(%ring: !cells.row<ring>, %strip: !cells.row<strip>, %n: i64) {
  %last = cells.evolve %now = %ring for %n : !cells.row<ring> {
    cells.yield %strip : !cells.row<strip>
  }
  return
}
func.func @leaks(%ring: !cells.row<ring>, %n: i64) {
  %last = cells.evolve %now = %ring for %n : !cells.row<ring> {
    cells.yield %now : !cells.row<ring>
  }
  cells.show %now : !cells.row<ring>
  return
}
