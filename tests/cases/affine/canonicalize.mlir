// run: opt -passes=canonicalize
func.func @composes(%m: memref<?xf32>, %n: index) {
  %c2 = arith.constant 2 : index
  %end = affine.apply affine_map<(d0)[s0] -> (d0 * s0)>(%n)[%c2]
  affine.for %i = %c2 to %end {
    %a = affine.apply affine_map<(d0, d1) -> (d0 * 4 + d1 + 1)>(%i, %n)
    %b = affine.apply affine_map<(d0, d1) -> (d0 - d1)>(%a, %n)
    %x = affine.load %m[%b] : memref<?xf32>
    affine.store %x, %m[%b mod 4] : memref<?xf32>
  }
  return
}
func.func @folds(%n: index) -> (index, index, index, index, index) {
  %c7 = arith.constant -7 : index
  %least = affine.min affine_map<(d0) -> (d0 + 2, 9, d0 + 1, 4)>(%n)
  %most = affine.max affine_map<(d0) -> (d0, -9)>(%c7)
  %parts:2 = affine.delinearize_index %c7 into (4) : index, index
  %split:2 = affine.delinearize_index %n into (4) : index, index
  %same = affine.linearize_index [%split#0, %split#1] by (4) : index
  return %least, %most, %parts#0, %parts#1, %same : index, index, index, index, index
}
func.func @decides(%x: f32, %y: f32) -> (f32, f32) {
  %c1 = arith.constant 1 : index
  %chosen = affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%c1) -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  %never = affine.for %i = 4 to 4 iter_args(%carried = %x) -> f32 {
    affine.yield %y : f32
  }
  return %chosen, %never : f32, f32
}
func.func @number() -> index {
  %answer = affine.apply affine_map<() -> (42)>()
  return %answer : index
}
