// run: opt -passes=lower-to-ll --split-input-file
func.func @tensors() {
  %t = tensor.empty() : tensor<4xf32>
  return
}
// -----
func.func @takes_a_tensor(%t: tensor<4xf32>) {
  return
}
// -----
func.func @rounds(%x: f64) -> f32 {
  %y = arith.truncf %x upward : f64 to f32
  return %y : f32
}
// -----
func.func @casts(%x: i32) -> f32 {
  %y = builtin.unrealized_conversion_cast %x : i32 to f32
  return %y : f32
}
// -----
module @inner {
  func.func private @f()
}
func.func private @g()
