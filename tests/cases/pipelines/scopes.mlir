// run: opt --split-input-file
toy.func @outer() {
  toy.return
}
module @inner {
  toy.func @f() {
    toy.call @outer()
    toy.return
  }
  toy.func @f() { toy.return }
}
// -----
module @twice { toy.func @f() { toy.leave } toy.func @g() { toy.quit } }
module @twice {
  toy.func @f() { toy.return }
} loc(#missing)
// -----
module {
  module @open {
    toy.func @f() { toy.return }
}
