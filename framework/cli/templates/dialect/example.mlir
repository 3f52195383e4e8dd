module {
  toy.func @twice(%x: i32) {
    %box = demo.wrap %x : !demo.box<i32>
    %nested = demo.map %content: i32 in %box -> !demo.box<!demo.box<i32>> {
      %sum = toy.add %content, %content : i32
      %inner = demo.wrap %sum : !demo.box<i32>
      demo.yield %inner
    }
    toy.return
  }
}
