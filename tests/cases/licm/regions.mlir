// run: opt -passes=licm
toy.func @nest(%x: i64, %n: i64, %c: !toy.bool) {
  toy.for %i: i64 = %x to %n {
    toy.for %j: i64 = %x to %n {
      %square = toy.mul %x, %x : i64
      %chosen = toy.if %c -> i64 {
        toy.yield %square
      } else {
        toy.yield %i
      }
      %sum = toy.add %chosen, %j : i64
      toy.print %sum
      toy.yield
    }
    toy.yield
  }
  toy.return
}
