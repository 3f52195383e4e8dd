// run: run
toy.func @sum_of_squares(%n: i64) -> i64 {
  %zero = toy.constant 0 : i64
  %sum = toy.for %i: i64 = %zero to %n carry(%so_far: i64 = %zero) -> i64 {
    %square = toy.mul %i, %i : i64
    %next = toy.add %so_far, %square : i64
    toy.yield %next
  }
  toy.return %sum
}

toy.func @main() -> i32 {
  %from = toy.constant -1 : i64
  %to = toy.constant 6 : i64
  %limit = toy.constant 10 : i64
  toy.for %n: i64 = %from to %to {
    %sum = toy.call @sum_of_squares(%n) -> i64
    %is_small = toy.less %sum, %limit : !toy.bool
    %shown = toy.if %is_small -> i64 {
      toy.yield %sum
    } else {
      %excess = toy.sub %limit, %sum : i64
      toy.yield %excess
    }
    toy.print %shown
    toy.yield
  }
  %status = toy.constant 0 : i32
  toy.return %status
}
