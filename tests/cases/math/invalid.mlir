// run: opt
func.func @case0(%a: i8) {
  %0 = math.sqrt %a : i8
  return
}
func.func @case1(%x: f32, %n: vector<2xi8>) {
  %0 = math.fpowi %x, %n : f32, vector<2xi8>
  return
}
