// run: opt -passes=fold --validate --solver=none
func.func @edges() -> (!cells.row<ring>, !cells.row<strip>) {
  %ring = cells.constant 1 : !cells.row<ring>
  %strip = cells.constant 1 : !cells.row<strip>
  %wrapped = cells.right %ring : !cells.row<ring>
  %fallen = cells.right %strip : !cells.row<strip>
  return %wrapped, %fallen : !cells.row<ring>, !cells.row<strip>
}
