// run: opt -passes=toy-to-ll --emit=ll
module {
  toy.func @count_below(%n: i32, %limit: i32) -> i32 {
    %zero = toy.constant 0 : i32
    %total = toy.for %i: i32 = %zero to %n carry(%count: i32 = %zero) -> i32 {
      %is_below = toy.less %i, %limit : !toy.bool
      %next = toy.if %is_below -> i32 {
        %one = toy.constant 1 : i32
        %more = toy.add %count, %one : i32
        toy.yield %more
      } else {
        toy.yield %count
      }
      toy.yield %next
    }
    toy.return %total
  }
  toy.func @show(%wanted: !toy.bool, %x: i32) {
    toy.if %wanted {
      toy.print %x
      toy.yield
    }
    toy.return
  }
}
