// run: run
func.func private @integers(%a: i8, %b: i8) {
  %r0 = arith.ceildivsi %a, %b : i8
  vector.print %r0 : i8 punctuation <comma>
  %r1 = arith.floordivsi %a, %b : i8
  vector.print %r1 : i8 punctuation <comma>
  %r2 = arith.ceildivui %a, %b : i8
  vector.print %r2 : i8 punctuation <comma>
  %r3 = arith.maxui %a, %b : i8
  vector.print %r3 : i8 punctuation <comma>
  %r4 = arith.minsi %a, %b : i8
  vector.print %r4 : i8 punctuation <comma>
  %r5 = math.ipowi %a, %b : i8
  vector.print %r5 : i8 punctuation <comma>
  %low, %high = arith.mulsi_extended %a, %b : i8
  vector.print %high : i8 punctuation <comma>
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  vector.print %carry : i1 punctuation <comma>
  %size = math.absi %a : i8
  vector.print %size : i8
  return
}

func.func private @floats(%x: f32, %n: i32) {
  %r0 = math.rsqrt %x : f32
  vector.print %r0 : f32 punctuation <comma>
  %r1 = math.cbrt %x : f32
  vector.print %r1 : f32 punctuation <comma>
  %r2 = math.expm1 %x : f32
  vector.print %r2 : f32 punctuation <comma>
  %r3 = math.log1p %x : f32
  vector.print %r3 : f32 punctuation <comma>
  %r4 = math.erf %x : f32
  vector.print %r4 : f32 punctuation <comma>
  %r5 = math.tanh %x : f32
  vector.print %r5 : f32 punctuation <comma>
  %r6 = math.roundeven %x : f32
  vector.print %r6 : f32 punctuation <comma>
  %power = math.fpowi %x, %n : f32, i32
  vector.print %power : f32 punctuation <comma>
  %sine, %cosine = math.sincos %x : f32
  %clamped = math.clampf %x to [%cosine, %sine] : f32
  vector.print %clamped : f32 punctuation <comma>
  %wide = arith.extf %x : f32 to f64
  %is_normal = math.isnormal %wide : f64
  vector.print %is_normal : i1
  return
}

func.func @main() -> i32 {
  %a0 = arith.constant 7 : i8
  %b0 = arith.constant 2 : i8
  call @integers(%a0, %b0) : (i8, i8) -> ()
  %a1 = arith.constant -7 : i8
  %b1 = arith.constant 2 : i8
  call @integers(%a1, %b1) : (i8, i8) -> ()
  %a2 = arith.constant 7 : i8
  %b2 = arith.constant -2 : i8
  call @integers(%a2, %b2) : (i8, i8) -> ()
  %a3 = arith.constant -8 : i8
  %b3 = arith.constant -2 : i8
  call @integers(%a3, %b3) : (i8, i8) -> ()
  %a4 = arith.constant -1 : i8
  %b4 = arith.constant -3 : i8
  call @integers(%a4, %b4) : (i8, i8) -> ()
  %x = arith.constant 2.5 : f32
  %n = arith.constant -3 : i32
  call @floats(%x, %n) : (f32, i32) -> ()
  %lanes = arith.constant dense<[[1.0, 8.0], [27.0, -64.0]]> : vector<2x2xf64>
  %roots = math.cbrt %lanes : vector<2x2xf64>
  vector.print %roots : vector<2x2xf64>
  %ok = arith.constant 0 : i32
  return %ok : i32
}
