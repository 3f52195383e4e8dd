// run: opt
#pair = affine_map<(d0)[s0] -> (d0, s0)>
#above = affine_set<(d0)[s0] : (d0 >= s0)>
func.func @all(%m: memref<8x8xf32>, %i: index, %n: index, %tag: memref<1xi32>, %x: f32) {
  %next = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%n]
  %least = affine.min #pair(%i)[%n]
  %most = affine.max #pair(%i)[%n] {note}
  %parts:2 = affine.delinearize_index %i into (%n, 4) : index, index
  %whole = affine.linearize_index disjoint [%parts#0, %parts#1] by (4) : index
  %loose = affine.linearize_index [%i, %n] by (%n, 4) : index
  %last = affine.for %j = max #pair(%i)[%n] to %n step 2 iter_args(%carried = %x) -> f32 {
    %item = affine.load %m[%j * 2 -1, (symbol(%n) + %j) floordiv 4] : memref<8x8xf32>
    affine.store %item, %m[-%j + 7, %j mod 3] : memref<8x8xf32>
    affine.yield %item : f32
  }
  affine.for %j = -1 to min #pair(%i)[%n] {
  }
  %sum = affine.parallel (%a, %b) = (max(%i, 0), symbol(%n) + %i) to (10, min(%n, %n + 1, %i)) step (1, 2) reduce ("addf") -> f32 {
    affine.yield %x : f32
  }
  affine.parallel (%a) = (0) to (4) {
  }
  %chosen = affine.if #above(%i)[%n] -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %last : f32
  }
  affine.if #above(%i)[%n] {
  }
  %two = affine.vector_load %m[%i, 0] : memref<8x8xf32>, vector<2xf32>
  affine.vector_store %two, %m[0, %i] : memref<8x8xf32>, vector<2xf32>
  affine.prefetch %m[%n + %i, %n], read, locality<3>, data : memref<8x8xf32>
  affine.dma_start %m[%i + 1, symbol(%n)], %m[0, %i], %tag[0], %n, %n, %n : memref<8x8xf32>, memref<8x8xf32>, memref<1xi32>
  affine.dma_wait %tag[%i], %n : memref<1xi32>
  // The custom syntax cannot say that the inputs are out of order.
  %swapped = "affine.load"(%m, %i, %n) <{map = affine_map<(d0, d1) -> (d1, d0)>}> : (memref<8x8xf32>, index, index) -> f32
  return
}
