// run: opt -passes=canonicalize
// Which NaN a logarithm gives is up to the target.
func.func @floats() -> (f32, f32, f32, f32, i1) {
  %x = arith.constant -2.5 : f32
  %r0 = math.round %x : f32
  %r1 = math.roundeven %x : f32
  %r2 = math.erf %x : f32
  %r3 = math.log %x : f32
  %r4 = math.isnormal %x : f32
  return %r0, %r1, %r2, %r3, %r4 : f32, f32, f32, f32, i1
}
func.func @integers() -> (i8, i8, i8, index) {
  %three = arith.constant -3 : i8
  %five = arith.constant 5 : i8
  %r0 = math.ipowi %three, %five : i8
  %r1 = math.ipowi %five, %three : i8
  %r2 = math.ctlz %five : i8
  %i = arith.constant 5 : index
  %r3 = math.ctlz %i : index
  return %r0, %r1, %r2, %r3 : i8, i8, i8, index
}
