// run: opt --load-dialect-plugin={kit-dialect} -passes=kit-build --verify-roundtrip
kit.func @f(%n: index, %k: i32) -> i32 {
  %low = half %k : i32
  %same = and %k, %k : i32
  %r = switch %n -> i32
  case 2 {
    kit.yield %k : i32
  }
  case 7 {
    kit.yield %same : i32
  }
  default {
    %zero = kit.constant 0 : i32
    kit.yield %zero : i32
  }
  return %r : i32
}
