// run: opt
func.func @all(%t: tensor<4x?xf32>, %i: index, %x: f32, %at: tensor<5x1xindex>, %shape: tensor<1xindex>) {
  %bits = tensor.bitcast %t : tensor<4x?xf32> to tensor<4x?xi32>
  %vague = tensor.cast %t : tensor<4x?xf32> to tensor<*xf32>
  %both = tensor.concat dim(0) %t, %t : (tensor<4x?xf32>, tensor<4x?xf32>) -> tensor<8x?xf32>
  %size = tensor.dim %t, %i : tensor<4x?xf32>
  %rank = tensor.rank %vague : tensor<*xf32>
  %empty = tensor.empty(%i) : tensor<?xf32>
  %same = tensor.splat %x[%i] : tensor<?xf32>
  %pair = tensor.from_elements %x, %x : tensor<2xf32>
  %made = tensor.generate %i {
  ^bb0(%j: index):
    tensor.yield %x : f32
  } : tensor<?xf32>
  %padded = tensor.pad %t nofold low[1, %i] high[2, 0] {
  ^bb0(%j: index, %k: index):
    tensor.yield %x : f32
  } : tensor<4x?xf32> to tensor<7x?xf32>
  %one = tensor.extract %t[%i, %i] : tensor<4x?xf32>
  %changed = tensor.insert %x into %t[%i, %i] : tensor<4x?xf32>
  %row = tensor.extract_slice %t[1, 0] [1, %i] [1, 1] : tensor<4x?xf32> to tensor<?xf32>
  %back = tensor.insert_slice %row into %t[2, 0] [1, %i] [1, 1] : tensor<?xf32> into tensor<4x?xf32>
  %rows = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x?xf32>, tensor<5x1xindex>) -> tensor<5x?xf32>
  %spread = tensor.scatter %rows into %t[%at] scatter_dims([0]) unique : (tensor<5x?xf32>, tensor<4x?xf32>, tensor<5x1xindex>) -> tensor<4x?xf32>
  %listed = tensor.reshape %t(%shape) : (tensor<4x?xf32>, tensor<1xindex>) -> tensor<?xf32>
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<4x?xf32> into tensor<?xf32>
  %split = tensor.expand_shape %flat [[0, 1]] output_shape [%i, 2] : tensor<?xf32> into tensor<?x2xf32>
  return
}
