// run: opt --pass-pipeline=builtin.module(builtin.module(toy.func(dce),other.func(cse)))
module @outer attributes {toy.note = 1 : i8} {
  toy.func @f(%x: i32) {
    %stays = toy.add %x, %x : i32
    toy.return
  }
  module @inner {
    toy.func @f(%x: i32) {
      %goes = toy.add %x, %x : i32
      toy.return
    }
    module {
      toy.func @f(%x: i32) {
        %stays = toy.add %x, %x : i32
        toy.return
      }
    } loc("deep")
  }
}
