// run: opt --load-rules=../../examples/rules/seesaw.rules -passes=canonicalize --disable-output
func.func @twice(%x: i32) -> i32 {
  %r = arith.addi %x, %x : i32
  return %r : i32
}
