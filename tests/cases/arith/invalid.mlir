// run: opt
func.func @case0() {
  %0 = arith.constant 1 : ui8
  return
}
func.func @case1() {
  %0 = "arith.constant"() <{value = "text" : i8}> : () -> i8
  return
}
func.func @case2() {
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi8>
  return
}
func.func @case3(%x: f32) {
  %0 = arith.andi %x, %x : f32
  return
}
func.func @case4(%a: i8) {
  %0 = arith.extui %a : i8 to i8
  return
}
func.func @case5(%x: f16) {
  %0 = arith.truncf %x : f16 to bf16
  return
}
func.func @case6(%v: vector<2xi8>) {
  %0 = arith.extsi %v : vector<2xi8> to vector<[2]xi16>
  return
}
func.func @case7(%a: i8) {
  %0 = arith.bitcast %a : i8 to f16
  return
}
func.func @case8(%a: i8) {
  %0 = arith.index_cast %a : i8 to i16
  return
}
func.func @case9(%a: i8, %m: vector<2xi1>) {
  %0 = arith.select %m, %a, %a : vector<2xi1>, i8
  return
}
func.func @case10(%a: i8) {
  %0:2 = arith.addui_extended %a, %a : i8, i8
  return
}
func.func @case11(%v: vector<2xf16>, %s: vector<4xf16>) {
  %0 = arith.scaling_extf %v, %s : vector<2xf16>, vector<4xf16> to vector<2xf32>
  return
}
