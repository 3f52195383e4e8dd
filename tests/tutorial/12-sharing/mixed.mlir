!row = !cells.row<strip>

toy.func @square(%n: i64) -> i64 {
  %product = toy.mul %n, %n : i64
  toy.return %product
}

func.func @main() -> i32 {
  %zero = arith.constant 0 : i64
  %four = arith.constant 4 : i64
  %seed = cells.constant 1 : !row
  %total = toy.for %i: i64 = %zero to %four carry(%sum: i64 = %zero) -> i64 {
    %steps = toy.call @square(%i) -> i64
    %last = cells.evolve %now = %seed for %steps : !row {
      %moved = cells.left %now : !row
      %next = cells.xor %now, %moved : !row
      cells.yield %next : !row
    }
    cells.show %last : !row
    %alive = cells.count %last : !row
    %more = arith.addi %sum, %alive : i64
    toy.yield %more
  }
  toy.print %total
  %success = arith.constant 0 : i32
  return %success : i32
}
