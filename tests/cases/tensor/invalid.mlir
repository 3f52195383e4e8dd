// run: opt --split-input-file
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.bitcast %t : tensor<4x2xf32> to tensor<4x2xi8>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.cast %t : tensor<4x2xf32> to tensor<?x3xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.concat dim(0) %t, %t : (tensor<4x2xf32>, tensor<4x2xf32>) -> tensor<7x2xf32>
  return
}
// -----
func.func @f(%i: index) {
  %a = tensor.empty(%i) : tensor<4xf32>
  return
}
// -----
func.func @f(%x: f32) {
  %a = tensor.from_elements %x : tensor<2xf32>
  return
}
// -----
func.func @f(%x: f32) {
  %a = tensor.generate { tensor.yield %x : f32 } : tensor<2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>, %x: f32) {
  %a = tensor.pad %t low[1, 0] high[0, 0] { ^b(%j: index, %k: index): tensor.yield %x : f32 } : tensor<4x2xf32> to tensor<4x2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>, %i: index) {
  %a = tensor.extract %t[%i] : tensor<4x2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x2xf32> to tensor<2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.insert_slice %t into %t[1, 0] [4, 2] [1, 1] : tensor<4x2xf32> into tensor<4x2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  tensor.parallel_insert_slice %t into %t[0, 0] [4, 2] [1, 1] : tensor<4x2xf32> into tensor<4x2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>, %at: tensor<5x1xindex>) {
  %a = tensor.gather %t[%at] gather_dims([0]) : (tensor<4x2xf32>, tensor<5x1xindex>) -> tensor<5x4xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>, %at: tensor<5x1xindex>) {
  %a = tensor.scatter %t into %t[%at] scatter_dims([0]) : (tensor<4x2xf32>, tensor<4x2xf32>, tensor<5x1xindex>) -> tensor<4x2xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.collapse_shape %t [[1, 0]] : tensor<4x2xf32> into tensor<8xf32>
  return
}
// -----
func.func @f(%t: tensor<4x2xf32>) {
  %a = tensor.collapse_shape %t [[0, 1]] : tensor<4x2xf32> into tensor<?xf32>
  return
}
