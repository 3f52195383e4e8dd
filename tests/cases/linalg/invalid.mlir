// run: opt
#i = affine_map<(i) -> (i)>
#next = affine_map<(i) -> (i + 1)>
#mk = affine_map<(m, n, k) -> (m, k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @f(%s: f32, %v: memref<4xf32>, %u: memref<2xf32>, %any: memref<?xf32>, %m: memref<4x4xf32>, %c: memref<4x4x4xf32>, %w: memref<4xi32>, %t: tensor<4xf32>, %tiles: tensor<2x3xf32>, %f: tensor<1x2x2x1xf32>) {
  linalg.add ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  linalg.exp ins(%w : memref<4xi32>) outs(%w : memref<4xi32>)
  linalg.copy ins(%t : tensor<4xf32>) outs(%v : memref<4xf32>)
  linalg.copy ins(%v : memref<4xf32>) outs(%u : memref<2xf32>)
  linalg.fill ins(%s : f32) outs(%t : tensor<4xf32>)
  linalg.fill ins(%s : f32) outs(%w : memref<4xi32>)
  linalg.fill ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  linalg.matvec ins(%v, %v : memref<4xf32>, memref<4xf32>) outs(%v : memref<4xf32>)
  linalg.conv_1d ins(%v, %u : memref<4xf32>, memref<2xf32>) outs(%v : memref<4xf32>)
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>} ins(%c, %c : memref<4x4x4xf32>, memref<4x4x4xf32>) outs(%c : memref<4x4x4xf32>)
  linalg.matmul indexing_maps = [#mn, #kn, #mn] ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.contract indexing_maps = [#mk, #mn, #mn] ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.map { math.exp } ins(%any : memref<?xf32>) outs(%v : memref<4xf32>)
  linalg.reduce { arith.addf } ins(%c : memref<4x4x4xf32>) outs(%v : memref<4xf32>) dimensions = [1, 0]
  linalg.transpose ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>) permutation = [1, 1]
  linalg.broadcast ins(%v : memref<4xf32>) outs(%m : memref<4x4xf32>) dimensions = [2]
  linalg.generic {indexing_maps = [#i, #i], iterator_types = ["parallel"]} outs(%v : memref<4xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 }
  linalg.generic {indexing_maps = [#next], iterator_types = ["parallel"]} outs(%v : memref<4xf32>) { ^bb0(%x: f32): linalg.yield %x : f32 }
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%v : memref<4xf32>) { ^bb0(%x: i32): linalg.yield %s : f32 }
  linalg.generic {indexing_maps = [#i], iterator_types = ["parallel"]} outs(%v : memref<4xf32>) { ^bb0(%x: f32): %j = linalg.index 1 : index linalg.yield %x : f32 }
  linalg.index 0 : index
  linalg.softmax dimension(1) ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  linalg.pack %t inner_dims_pos = [0] inner_tiles = [3] into %tiles : tensor<4xf32> -> tensor<2x3xf32>
  linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x3xf32> -> tensor<4xf32>
  linalg.winograd_filter_transform fmr(F_2_3) ins(%f : tensor<1x2x2x1xf32>) outs(%f : tensor<1x2x2x1xf32>) -> tensor<1x2x2x1xf32>
  return
}
