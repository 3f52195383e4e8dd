// run: opt --load-pass-plugin={phiral-test-examples} -passes=undo
func.func @second_choice(%a: i32, %b: i32) -> (i32, i32, i32) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %sum = arith.addi %a, %b : i32
  %left = arith.subi %sum, %a : i32
  %scaled = arith.muli %one, %a : i32
  %same = arith.subi %scaled, %zero : i32
  %other = arith.subi %scaled, %one : i32
  return %left, %same, %other : i32, i32, i32
}
