// run: opt --load-dialect=../../plugins/kit-dialect/kit.pest --emit=generic --verify-roundtrip
kit.func private @declared(i32 {kit.first}, f32) -> (i32 {kit.second = 1 : i8})
kit.func @numbers(%a: i32 {kit.first} loc("a.c":1:2), %v: vector<4xi32>) -> (i32, i1) attributes {kit.hot} {
  %one = constant 1 : i32
  %wide = constant {why = "wide"} 1 : i64
  %real = constant 1.500000e+00 : f64
  %both = and %a, %one : i32
  %sum = add %a, %both care<most,trap> {note = #kit.note<"n" * 3 for @numbers>} : i32
  %plain = add %sum, %sum : i32
  %less = compare less, %a, %sum : i32
  %lanes = compare more, %v, %v : vector<4xi32>
  %picked = select %less, %a, %sum : i32
  %mixed = select %lanes, %v, %v : vector<4xi1>, vector<4xi32>
  %turned = turn left(%v) exact {note = #kit.note<"x">, other = #kit<side right>} : vector<4xi32> to vector<4xf32>
  %boxed = wrap %picked : i32
  return %plain, %less : i32, i1
}
kit.func @memory(%n: index, %t: tensor<8x?xf32>, %f: (index) -> !kit.box<f32, 1, 2>) {
  %m = alloc(%n)[%n] {alignment = 8 : i64} : memref<?xf32>
  %fixed = alloc() : memref<f32>
  %x = load %m[%n] {streams = true} : memref<?xf32>
  %y = load %fixed[] : memref<f32>
  %part = slice %t[0, %n] [%n, 4] axes = [1, 0] : tensor<8x?xf32> to tensor<?x4xf32>
  %none = slice %t[] [] : tensor<8x?xf32> to tensor<f32>
  %boxed = apply %f(%n) : (index) -> !kit.box<f32, 1, 2>
  call @memory(%n, %t, %f) : (index, tensor<8x?xf32>, (index) -> !kit.box<f32, 1, 2>) -> ()
  return
}
kit.func @control(%n: index, %k: i32, %c: i1) -> i32 {
  %total = for %i = %n to %n iter_args(%so_far = %k) -> (i32) {
    kit.for %j = %k to %k : i32 {
    } {unrolled}
    kit.yield %so_far : i32
  }
  branch %c, ^late(%total : i32), ^early
^late(%r: i32):
  return %r : i32
^early:
  branch %c, ^late(%k : i32), ^late(%total : i32)
}
