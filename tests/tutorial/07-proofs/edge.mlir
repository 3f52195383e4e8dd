func.func @main() {
  %ring = cells.constant 1 : !cells.row<ring>
  %strip = cells.constant 1 : !cells.row<strip>
  %wrapped = cells.right %ring : !cells.row<ring>
  %fallen = cells.right %strip : !cells.row<strip>
  %one = cells.count %wrapped : !cells.row<ring>
  %none = cells.count %fallen : !cells.row<strip>
  vector.print %one : i64
  vector.print %none : i64
  return
}
