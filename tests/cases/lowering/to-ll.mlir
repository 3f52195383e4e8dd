// run: opt -passes=lower-to-ll --emit=ll
func.func @scale(%m: memref<?x4xf32>, %by: f32) attributes {llvm.emit_c_interface} {
  affine.for %j = 0 to 4 {
    %x = affine.load %m[1, %j] : memref<?x4xf32>
    %y = arith.mulf %x, %by fastmath<nnan> : f32 loc("scale.py":7:3)
    affine.store %y, %m[1, %j] : memref<?x4xf32>
  }
  return
}
