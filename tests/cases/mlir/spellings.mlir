// run: opt --allow-unregistered-dialect
// Each use spells the type of its value in another way.
#identity = affine_map<(i) -> (i)>
#shifted = affine_map<(i)[n] -> (2 + n + i * 1)>
!element = f32
!buffer = memref<4x!element, #identity, 0>
#both = [#shifted, {nested = #shifted}]
#constant = dense<[1.0, 1.0]> : tensor<2x!element>
"t.scope"() ({
  %a, %b, %c, %d = "t.make"() : () -> (!buffer, memref<4xf32, #shifted>, tensor<1xi8, {b, a = 255 : i8}>, !t<s<"a b", 1>>)
  "t.take"(%a) : (memref<4xf32>) -> ()
  "t.take"(%b) : (memref<4xf32, affine_map<(x)[y] -> (x + y + 2)>>) -> ()
  "t.take"(%c) : (tensor<1xi8, {a = -1 : i8, b = unit}>) -> ()
  "t.take"(%d) : (!t.s<"a b",1>) -> ()
  "t.take"() {maps = #both, same = dense<"0x0000803F"> : tensor<2xf32>, value = #constant} : () -> ()
}) : () -> ()
"t.numbers"() {bits = [0x3FF0000000000000 : f64, 0x7FF0000000000000 : f64, 0.1 : f32, 3.14159265 : f32, 123456789.0],
               narrow = [1.0e9 : f8E4M3FN, 1.0e9 : f4E2M1FN, -0.0 : f8E4M3FNUZ, 3.0 : f8E8M0FNU, 0.1 : tf32],
               wide = [0.1 : f80, 0.1 : f128, 0x3FFB999999999999999999999999999A : f128],
               integers = [1 : i1, 0xFF : i8, 0xFF : ui8, array<ui8: -1>, 18446744073709551615 : i64]} : () -> ()
"t.elements"() {truths = dense<"0x05"> : tensor<3xi1>, empty = dense<[[], []]> : tensor<2x0xi8>,
                strings = dense<["a\"]", "b"]> : tensor<2x!t.s>, pairs = dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>,
                sparse = sparse<[[0, 1], [1, 1]], [5, 5]> : tensor<2x2xi8>} : () -> ()
"t.affine"() {map = affine_map<(i, j)[n] -> (j + i, i - (i floordiv 4) * 4, (i * 8 + j) floordiv 4, (i * 6) mod 3, n * i, -(i + j))>,
              set = affine_set<(i)[n] : (i <= n, i == 2)>, everything = affine_set<(i) : ()>} : () -> ()
"t.places"() {all = [loc("f":1), loc("f":1:2 to 1:5), loc("n"(unknown)), loc(fused["a", "a", fused["b", unknown]])]} : () -> ()
