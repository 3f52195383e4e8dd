// run: opt --load-dialect=../../../book/src/fx/fx.pest --load-rules=../../examples/rules/fx-fold.rules -passes=canonicalize
func.func @f(%x: !fx.q<12, 3>) -> (!fx.q<12, 3>, !fx.q<12, 3>, i1) {
  %zero = fx.constant 0 : !fx.q<12, 3>
  %one = fx.constant 1 : !fx.q<12, 3>
  %same = fx.add %zero, %x : !fx.q<12, 3>
  %more = fx.add %same, %one : !fx.q<12, 3>
  %unlisted = fx.less %same, %x : !fx.q<12, 3>
  return %same, %more, %unlisted : !fx.q<12, 3>, !fx.q<12, 3>, i1
}

func.func @listed(%x: !fx.q<8, 4>) -> i1 {
  %never = fx.less %x, %x : !fx.q<8, 4>
  return %never : i1
}
