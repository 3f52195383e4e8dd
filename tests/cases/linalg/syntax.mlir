// run: opt --verify-roundtrip
#both = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
#km = affine_map<(m, n, k) -> (k, m)>
#k = affine_map<(m, n, k) -> (k)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>
func.func @spelled(%s: f32, %v: tensor<4xf32>, %m: tensor<4x4xf32>, %b: memref<4xi8>) {
  %sums = linalg.generic {doc = "rows", indexing_maps = [#both, #row], iterator_types = ["parallel", "reduction"]} ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) attrs = {note} {
  ^bb0(%in: f32, %out: f32):
    %j = linalg.index 1 : index
    %sum = arith.addf %in, %out : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  %short = linalg.map { arith.addf {fastmath = #arith.fastmath<nnan>} } ins(%v, %v : tensor<4xf32>, tensor<4xf32>) outs(%v : tensor<4xf32>) {note}
  linalg.map { arith.addi } ins(%b, %b : memref<4xi8>, memref<4xi8>) outs(%b : memref<4xi8>)
  %long = linalg.map outs(%v : tensor<4xf32>) (%out: f32) {
    linalg.yield %s : f32
  }
  %rows = linalg.reduce { arith.subf } ins(%m : tensor<4x4xf32>) outs(%v : tensor<4xf32>) dimensions = [1] {note}
  %two:2 = linalg.reduce ins(%m, %m : tensor<4x4xf32>, tensor<4x4xf32>) outs(%v, %v : tensor<4xf32>, tensor<4xf32>) dimensions = [0] (%p: f32, %q: f32, %x: f32, %y: f32) {
    linalg.yield %q, %p : f32, f32
  }
  %turned = linalg.transpose ins(%m : tensor<4x4xf32>) outs(%m : tensor<4x4xf32>) permutation = [1, 0]
  %wide = linalg.broadcast ins(%v : tensor<4xf32>) outs(%m : tensor<4x4xf32>) dimensions = [1]
  return
}
func.func @named(%s: f32, %v: memref<4xf32>, %m: memref<4x4xf32>, %image: tensor<1x9x2xf32>, %filter: tensor<3x2x2xf32>, %out: tensor<1x3x2xf32>) {
  linalg.fill ins(%s : f32) outs(%m : memref<4x4xf32>)
  linalg.matmul ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>) {note}
  linalg.matmul indexing_maps = [#km, #k, #mn] ins(%m, %v : memref<4x4xf32>, memref<4xf32>) outs(%m : memref<4x4xf32>)
  linalg.contract indexing_maps = [#km, #kn, #mn] ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [#row, #both, #both] ins(%v, %m : memref<4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  %convolved = linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<2> : tensor<1xi64>} ins(%image, %filter : tensor<1x9x2xf32>, tensor<3x2x2xf32>) outs(%out : tensor<1x3x2xf32>) -> tensor<1x3x2xf32>
  // A body that is not the implied one stays in sight.
  "linalg.copy"(%v, %v) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%in: f32, %old: f32):
    linalg.yield %old : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}
func.func @others(%s: f32, %n: index, %m: tensor<5x8xf32>, %tiles: tensor<?x3x2x?xf32>, %filter: tensor<2x3x3x5xf32>, %f: tensor<4x4x5x2xf32>, %image: tensor<1x6x6x5xf32>, %i: tensor<4x4x2x2x1x5xf32>, %out: tensor<1x4x4x5xf32>) {
  %soft = linalg.softmax dimension(1) ins(%m : tensor<5x8xf32>) outs(%m : tensor<5x8xf32>) -> tensor<5x8xf32>
  %packed = linalg.pack %m padding_value(%s : f32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, %n] into %tiles : tensor<5x8xf32> -> tensor<?x3x2x?xf32>
  %plain = linalg.unpack %tiles outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, %n] into %m : tensor<?x3x2x?xf32> -> tensor<5x8xf32>
  %0 = linalg.winograd_filter_transform fmr(F_2_3) ins(%filter : tensor<2x3x3x5xf32>) outs(%f : tensor<4x4x5x2xf32>) -> tensor<4x4x5x2xf32>
  %1 = linalg.winograd_input_transform fmr(F_2_3) ins(%image : tensor<1x6x6x5xf32>) outs(%i : tensor<4x4x2x2x1x5xf32>) -> tensor<4x4x2x2x1x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_2_3) ins(%i : tensor<4x4x2x2x1x5xf32>) outs(%out : tensor<1x4x4x5xf32>) -> tensor<1x4x4x5xf32>
  return
}
