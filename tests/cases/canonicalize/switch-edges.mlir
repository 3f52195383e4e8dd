// run: opt -passes=canonicalize
// Edges of one switch come to pass more values, fewer, and other ones.
func.func @f(%k: i32, %x: i32, %y: i32) -> i32 {
  cf.switch %k : i32, [
    default: ^more,
    1: ^fewer(%x, %y : i32, i32),
    2: ^fewer(%y, %k : i32, i32),
    3: ^other(%k : i32),
    4: ^more
  ]
^more:
  cf.br ^join(%x, %x : i32, i32)
^fewer(%a: i32, %b: i32):
  cf.br ^last(%b : i32)
^other(%c: i32):
  cf.br ^last(%y : i32)
^join(%d: i32, %unused: i32):
  %e = arith.muli %d, %d : i32
  cf.br ^last(%e : i32)
^last(%r: i32):
  return %r : i32
}
