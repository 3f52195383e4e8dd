// run: opt -passes=lower-affine,convert-scf-to-cf
func.func @sum(%m: memref<8xi32>, %start: i32) -> i32 {
  %total = affine.for %i = 0 to 8 step 2 iter_args(%so_far = %start) -> i32 {
    %x = affine.load %m[%i floordiv 2] : memref<8xi32>
    %next = arith.addi %so_far, %x : i32
    affine.yield %next : i32
  }
  return %total : i32
}

func.func @copy(%from: memref<8xf32>, %to: memref<8xf32, 1>, %tag: memref<1xi32>, %i: index, %n: index) {
  affine.dma_start %from[%i + 1], %to[0], %tag[0], %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  affine.prefetch %from[%i], read, locality<3>, data : memref<8xf32>
  return
}
