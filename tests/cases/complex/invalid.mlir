// run: opt
func.func @case0() {
  %0 = complex.constant [1.0] : complex<f64>
  return
}
func.func @case1() {
  %0 = complex.constant [1.0, 2.0] : complex<f16>
  return
}
func.func @case2(%a: i32) {
  %0 = complex.bitcast %a : i32 to f32
  return
}
func.func @case3(%a: i32) {
  %0 = complex.bitcast %a : i32 to complex<f32>
  return
}
