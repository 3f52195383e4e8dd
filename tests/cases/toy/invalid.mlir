// run: opt
toy.func @mixed(%a: i32, %b: i64) -> i32 {
  %sum = toy.add %a, %b : i32
  toy.return %sum
}

toy.func @unfinished(%a: i32) {
  %sum = toy.add %a %a : i32
  toy.return
}

toy.func @calls(%a: i32) {
  toy.call @mixed(%a)
  toy.if %a {
    toy.yield
  }
  toy.return
}
