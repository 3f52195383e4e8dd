// run: opt -passes=dce
toy.func @f(%x: i64, %n: i64, %c: !toy.bool) -> i64 {
  %unused = toy.for %i: i64 = %x to %n carry(%a: i64 = %x) -> i64 {
    toy.yield %i
  }
  %uncounted = toy.for %i: i64 = %x to %n carry(%sum: i64 = %x) -> i64 {
    toy.print %i
    %more = toy.add %sum, %i : i64
    toy.yield %more
  }
  %shown = toy.for %i: i64 = %x to %n carry(%last: i64 = %x) -> i64 {
    toy.print %last
    toy.yield %i
  }
  %ignored = toy.if %c -> i64 {
    toy.print %x
    %square = toy.mul %x, %x : i64
    toy.yield %square
  } else {
    toy.yield %n
  }
  toy.return %x
}
