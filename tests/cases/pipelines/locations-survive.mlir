// run: opt -passes=canonicalize,toy-to-ll
toy.func @f(%x: i32) -> i32 {
  %two = toy.constant 2 : i32 loc("two")
  %four = toy.add %two, %two : i32 loc("four")
  %less = toy.less %x, %four : !toy.bool loc("less")
  %r = toy.if %less -> i32 {
    %m = toy.mul %x, %x : i32 loc("product")
    toy.yield %m loc("then")
  } else {
    toy.yield %x loc("else")
  } loc("if")
  toy.return %r loc("return")
} loc("f")
