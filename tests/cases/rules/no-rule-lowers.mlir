// run: opt --load-dialect=../../../book/src/fx/fx.pest --load-rules=../../examples/rules/fx-lower.rules -passes=lower-to-ll
func.func @f(%x: !fx.q<8, 4>) -> !fx.q<8, 4> {
  %r = fx.add %x, %x saturate : !fx.q<8, 4>
  return %r : !fx.q<8, 4>
}
