// run: opt --load-pass-plugin={phiral-test-examples} -passes=show-first --remarks --disable-output
func.func @f(%c: i1, %x: index) -> index {
  %r = scf.if %c -> index {
    %square = arith.muli %x, %x : index
    scf.yield %square : index
  } else {
    scf.yield %x : index
  }
  return %r : index
}
