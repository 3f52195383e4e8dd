// run: opt -passes=canonicalize
// -0 + 0 is 0, and NaN * 0 is NaN.
func.func @zeros(%x: f32) -> (f32, f32, f32, f32, f32) {
  %plus = arith.constant 0.0 : f32
  %minus = arith.constant -0.0 : f32
  %r0 = arith.addf %x, %minus : f32
  %r1 = arith.addf %x, %plus : f32
  %r2 = arith.addf %x, %plus fastmath<nsz> : f32
  %r3 = arith.mulf %x, %plus : f32
  %r4 = arith.minimumf %plus, %minus : f32
  return %r0, %r1, %r2, %r3, %r4 : f32, f32, f32, f32, f32
}
func.func @nans(%x: f32) -> (f32, i1, i1, i8) {
  %nan = arith.constant 0x7FC00000 : f32
  %r0 = arith.maxnumf %x, %nan : f32
  %r1 = arith.cmpf ult, %x, %nan : f32
  %r2 = arith.cmpf oeq, %x, %x : f32
  %r3 = arith.fptosi %nan : f32 to i8
  return %r0, %r1, %r2, %r3 : f32, i1, i1, i8
}
func.func @rounding(%a: i64) -> (f16, f16, f32) {
  %third = arith.constant 0.333333333333 : f64
  %r0 = arith.truncf %third upward : f64 to f16
  %r1 = arith.truncf %third downward : f64 to f16
  %double = arith.sitofp %a : i64 to f64
  %r2 = arith.truncf %double : f64 to f32
  return %r0, %r1, %r2 : f16, f16, f32
}
// 16777217 rounds to 16777216 too.
func.func @compared_as_integers(%a: i32) -> (i1, i1, i1) {
  %x = arith.sitofp %a : i32 to f32
  %half = arith.constant -2.5 : f32
  %large = arith.constant 16777216.0 : f32
  %r0 = arith.cmpf olt, %x, %half : f32
  %r1 = arith.cmpf oeq, %x, %half : f32
  %r2 = arith.cmpf oeq, %x, %large : f32
  return %r0, %r1, %r2 : i1, i1, i1
}
// A half cannot hold every f8E8M0FNU, but a float can.
func.func @there_and_back(%x: f8E8M0FNU) -> (f8E8M0FNU, f8E8M0FNU) {
  %half = arith.extf %x : f8E8M0FNU to f16
  %r0 = arith.truncf %half : f16 to f8E8M0FNU
  %float = arith.extf %x : f8E8M0FNU to f32
  %r1 = arith.truncf %float : f32 to f8E8M0FNU
  return %r0, %r1 : f8E8M0FNU, f8E8M0FNU
}
