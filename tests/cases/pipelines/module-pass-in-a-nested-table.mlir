// run: opt --load-pass-plugin={phiral-test-examples} -passes=any(any(strip<name=f>),dce) --emit=generic
module {
  toy.func @f() { toy.return }
  module @a {
    toy.func @f() { toy.return }
    toy.func @g() { %unused = toy.constant 2 : i32 toy.return }
  }
  module @b {
    toy.func @f() { toy.return }
  }
}
