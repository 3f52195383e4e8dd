func.func @number(%n: i64) {
  %moved = cells.left %n : i64
  return
}
func.func @mixed(%a: !cells.row<ring>, %b: !cells.row<strip>) {
  %both = cells.or %a, %b : !cells.row<ring>
  return
}
func.func private @unknown(!cells.row<torus>)
