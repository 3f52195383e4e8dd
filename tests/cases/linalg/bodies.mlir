// run: opt --emit=generic --verify-roundtrip
func.func @f(%z: i32, %d: f64, %bits: memref<4x4xi1>, %bytes: memref<4x4xi8>, %words: memref<4x4xi32>, %floats: memref<4x4xf32>, %pairs: memref<4x4xcomplex<f64>>, %image: memref<1x4x1xi8>, %window: memref<1xf32>, %out: memref<1x4x1xi32>) {
  linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes, %words : memref<4x4xi8>, memref<4x4xi32>) outs(%floats : memref<4x4xf32>)
  linalg.matmul ins(%bits, %bits : memref<4x4xi1>, memref<4x4xi1>) outs(%bits : memref<4x4xi1>)
  linalg.quantized_matmul ins(%bytes, %bytes, %z, %z : memref<4x4xi8>, memref<4x4xi8>, i32, i32) outs(%words : memref<4x4xi32>)
  linalg.copy ins(%floats : memref<4x4xf32>) outs(%pairs : memref<4x4xcomplex<f64>>)
  linalg.reciprocal ins(%floats : memref<4x4xf32>) outs(%floats : memref<4x4xf32>)
  linalg.select ins(%bits, %words, %words : memref<4x4xi1>, memref<4x4xi32>, memref<4x4xi32>) outs(%words : memref<4x4xi32>)
  linalg.pooling_nwc_max_unsigned ins(%image, %window : memref<1x4x1xi8>, memref<1xf32>) outs(%out : memref<1x4x1xi32>)
  linalg.fill_rng_2d ins(%d, %d, %z : f64, f64, i32) outs(%floats : memref<4x4xf32>)
  return
}
