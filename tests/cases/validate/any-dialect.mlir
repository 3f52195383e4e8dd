// run: opt --validate --solver=none --disable-output -passes=fold,dce
toy.func @f(%x: i32) -> i32 {
  %zero = toy.sub %x, %x : i32
  %same = toy.add %x, %zero : i32
  toy.return %same
}
