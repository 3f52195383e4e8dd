// run: run --load-dialect=../../../book/src/fx/fx.pest --load-rules=../../examples/rules/fx-lower.rules
func.func @twice(%x: !fx.q<8, 4>) -> !fx.q<8, 4> {
  %r = fx.add %x, %x : !fx.q<8, 4>
  return %r : !fx.q<8, 4>
}

func.func @main() -> i32 {
  %x = fx.constant 70 : !fx.q<8, 4>
  %y = call @twice(%x) : (!fx.q<8, 4>) -> !fx.q<8, 4>
  %wrapped = fx.less %y, %x : !fx.q<8, 4>
  %shown = scf.if %wrapped -> !fx.q<8, 4> {
    scf.yield %y : !fx.q<8, 4>
  } else {
    scf.yield %x : !fx.q<8, 4>
  }
  fx.emit %shown : !fx.q<8, 4>
  %status = arith.constant 0 : i32
  return %status : i32
}
