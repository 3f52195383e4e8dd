// run: opt -passes=canonicalize
toy.func @scale(%x: i64, %n: i64) -> i64 {
  %one = toy.constant 1 : i64
  %two = toy.add %one, %one : i64
  %holds = toy.less %one, %two : !toy.bool
  %factor = toy.for %i: i64 = %x to %n carry(%kept: i64 = %two) -> i64 {
    toy.print %i
    toy.yield %kept
  }
  %result = toy.if %holds -> i64 {
    %scaled = toy.mul %factor, %x : i64
    toy.yield %scaled
  } else {
    toy.yield %n
  }
  toy.return %result
}
