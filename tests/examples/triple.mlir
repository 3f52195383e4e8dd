func.func private @scale(%x: i32, %by: i32) -> i32 {
  %product = arith.muli %x, %by : i32
  return %product : i32
}

func.func @triple(%x: i32) -> i32 {
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %same = call @scale(%x, %one) : (i32, i32) -> i32
  %result = call @scale(%same, %three) : (i32, i32) -> i32
  return %result : i32
}
