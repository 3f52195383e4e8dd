// run: opt --load-dialect=../../../book/src/fx/zip.pest --verify-roundtrip
func.func @f(%bytes: memref<4xi8>, %words: memref<4xi32>, %floats: memref<4xf32>) {
  zip.accumulate %bytes, %words : memref<4xi8>, memref<4xi32>
  zip.accumulate unsigned %bytes, %words : memref<4xi8>, memref<4xi32>
  zip.accumulate %floats, %floats : memref<4xf32>, memref<4xf32>
  "zip.accumulate"(%floats, %floats) ({
  ^entry(%x: f32, %total: f32):
    %sum = arith.addf %x, %total : f32
    "zip.yield"(%sum) : (f32) -> ()
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
