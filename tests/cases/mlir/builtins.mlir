// run: opt --allow-unregistered-dialect --emit=generic
#map = affine_map<(d0, d1)[s0] -> (d0 * 4 + s0, d1 floordiv 2)>
#set = affine_set<(d0) : (d0 - 1 >= 0, -d0 + 9 >= 0)>
!matrix = tensor<2x?xf32>
module @outer attributes {t.version = 3} {
  "t.types"() {a = [i1, si8, ui128, index, none, bf16, f8E4M3FN, complex<f64>, tuple<>, tuple<i1, f32>],
               b = [tensor<*xi8>, tensor<0x4xf32, "encoded">, vector<2x[4]xi1>, memref<f32>, !matrix],
               c = [memref<4x4xf32, #map, 1>, memref<?xi8, strided<[?], offset: 2>>],
               d = [() -> (), (i1) -> ((i2) -> i3), !t.opaque<"a>" -> [b < c]>, !t<"quoted">]} : () -> ()
  "t.attributes"() {numbers = [1, -1 : i8, 255 : ui8, 0x10 : index, 340282366920938463463374607431768211455 : i128],
                    floats = [1.5, -2.0e-3 : f16, 0x7FC00000 : f32],
                    "odd key" = "tab\t quote\" byte\FF", flag, truth = false, typed = "s" : i32,
                    symbols = [@f, @"a b", @inner::@f], sets = [#set], nothing = [unit, [], {}],
                    arrays = [array<i32>, array<i1: true>, array<f32: 1.0, -2.5>],
                    elements = [dense<[[1, 2]]> : tensor<1x2xi8>, dense<(1.0, 2.0)> : tensor<complex<f32>>,
                                sparse<[[0]], [7]> : tensor<4xi8>, dense_resource<blob> : tensor<1xi8>],
                    unique = distinct[0]<"x">, other = #t.mode<fast> : i1} : () -> ()
  "t.func"() <{sym_name = "f", both = 1}> ({
  ^start(%x: i32 loc("f.c":1:2), %y: i32):
    %pair:2, %third = "t.three"(%x) <"not a dictionary"> : (i32) -> (i32, f32, !matrix) loc(#place)
    "t.branch"(%pair#1)[^next, ^next] : (f32) -> ()
  ^next:
    "t.regions"(%third) ({}, {
      %inner = "t.use"(%pair) : (i32) -> i1
    }, {
      %inner = "t.use"(%pair#0) : (i32) -> i8
    }) : (tensor<2x?xf32>) -> ()
    "t.end"() : () -> ()
  }) {both = 2} : () -> ()
  module @inner {
    "t.func"() <{sym_name = "f"}> ({}) : () -> ()
    module {}
  }
} loc(unknown)
#place = loc(callsite("g"("g.c":1:1 to :9) at fused["a", unknown]))
{-#
  dialect_resources: { builtin: { blob: "0x0100000007" } }
#-}
