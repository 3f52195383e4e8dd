// run: opt --load-dialect-plugin={demo-dialect} -passes=fold
toy.func @same(%box: !demo.box<i32>) -> !demo.box<i32> {
  %same = demo.map %content: i32 in %box -> !demo.box<i32> {
    demo.yield %content
  }
  toy.return %same
}
