// run: opt -passes=canonicalize
func.func @spreads(%a: i8, %c: i1) -> (i8, f32, i8) {
  %poison = ub.poison : i8
  %r0 = arith.addi %a, %poison : i8
  %r1 = arith.sitofp %poison : i8 to f32
  %r2 = arith.select %c, %poison, %a : i8
  return %r0, %r1, %r2 : i8, f32, i8
}
