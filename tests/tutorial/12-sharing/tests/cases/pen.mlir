// run: opt --verify-diagnostics --disable-output
func.func @blunt(%row: !cells.row<ring>) {
  // expected-error @below {{a pen is one character}}
  cells.show %row with "" : !cells.row<ring>
  return
}
