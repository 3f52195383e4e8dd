// run: opt -passes=sccp
func.func private @scale(%x: i32, %by: i32) -> i32 {
  %y = arith.muli %x, %by : i32
  return %y : i32
}
func.func private @next(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %y = arith.addi %x, %one : i32
  return %y : i32
}
func.func @entry(%n: i32) -> i32 {
  %two = arith.constant 2 : i32
  %three = call @next(%two) : (i32) -> i32
  %y = call @scale(%n, %three) : (i32, i32) -> i32
  return %y : i32
}
