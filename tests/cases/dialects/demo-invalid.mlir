// run: opt --load-dialect-plugin={demo-dialect}
toy.func @not_a_box(%x: i32) {
  %box = demo.wrap %x : i32
  toy.return
}
toy.func @wrong_content(%x: i32) {
  %box = demo.wrap %x : !demo.box<i64>
  toy.return
}
toy.func @no_such_type(%x: !demo.crate<i32>) {
  toy.return
}
toy.func @no_such_op(%x: i32) {
  demo.open %x
  toy.return
}
toy.func @two_parameters(%x: !demo.box<i32, i32>) {
  toy.return
}
toy.func @no_parameter(%x: !phiral.type<"demo.box", []>) {
  toy.return
}
