// run: opt --load-dialect=../../plugins/kit-dialect/kit.pest --load-dialect=../../../book/src/fx/fx.pest
kit.func @types_are_spelled_as_written(%a: !fx.q<16, 8>, %b: !kit.box<!fx.q<8, 4>>) {
  %0 = "fx.less"(%a, %b) : (!fx.q<16, 8>, !kit.box<!fx.q<8, 4>>) -> i1
  return
}
kit.func @declared_rules(%f: f32, %n: index, %m: memref<?xf32>, %t: tensor<4xf32>) -> i32 {
  %0 = and %f, %f : f32
  %1 = "kit.compare"(%n, %n) <{order = 2 : i64}> : (index, index) -> i1
  %2 = "kit.load"(%m, %n) : (memref<?xf32>, index) -> i8
  %3 = "kit.alloc"(%n) <{operandSegmentSizes = array<i32: 1, 1>}> : (index) -> memref<?xf32>
  %4 = "kit.slice"(%t, %n) <{operandSegmentSizes = array<i32: 1, 1, 0>, static_offsets = array<i64>, static_sizes = array<i64>}> : (tensor<4xf32>, index) -> tensor<f32>
  %5 = for %i = %n to %n iter_args(%x = %f) -> (f32) {
  }
  branch %1, ^next(%f : f32), ^next(%n : index)
^next(%y: f32):
  return %y : f32
}
kit.func @case(%n: index) {
  %0 = add %n, %n care<sign,fast> : index
}
kit.func @counts(%n: index) {
  call @f(%n, %n) : (index) -> ()
}
kit.func @stops_short(%n: index) {
  return %n index
}
kit.func @twice(%n: index) {
  %0 = compare less, %n, %n {order = 0 : i64} : index
}
kit.func @reserved() {
  return {builtin.properties = ["a"], a}
}
kit.func @parameter(%a: !fx.q<8, 9>)
