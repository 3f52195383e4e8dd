// run: opt
memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 64}
memref.global @scratch : memref<2xf32> = uninitialized
memref.global @elsewhere : memref<2xf32>
func.func @memory(%m: memref<8x8xf32>, %i: index, %n: index, %tag: memref<1xi32>, %x: f32) {
  %heap = memref.alloc(%n) {alignment = 16} : memref<?xf32>
  %stack = memref.alloca()[%n] : memref<4xf32, strided<[?]>>
  %more = memref.realloc %heap(%i) : memref<?xf32> to memref<?xf32>
  memref.dealloc %more : memref<?xf32>
  %scoped = memref.alloca_scope -> f32 {
    memref.alloca_scope.return %x : f32
  }
  memref.alloca_scope {
  }
  %global = memref.get_global @table : memref<2xf32>
  %old = memref.load %m[%i, %i] {nontemporal = true} : memref<8x8xf32>
  memref.store %old, %m[%i, %n] : memref<8x8xf32>
  memref.copy %m, %m : memref<8x8xf32> to memref<8x8xf32>
  memref.prefetch %m[%i, %i], write, locality<1>, instr : memref<8x8xf32>
  memref.prefetch %m[%i, %i], read, locality<3>, data : memref<8x8xf32>
  %sum = memref.atomic_rmw addf %x, %m[%i, %i] : (f32, memref<8x8xf32>) -> f32
  %any = memref.generic_atomic_rmw %m[%i, %i] : memref<8x8xf32> {
  ^bb0(%current: f32):
    memref.atomic_yield %current : f32
  }
  memref.dma_start %m[%i, %i], %global[%i], %n, %tag[%i], %n, %n : memref<8x8xf32>, memref<2xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %n : memref<1xi32>
  return
}
func.func @views(%m: memref<8x8xf32>, %i: index, %bytes: memref<64xi8>, %shape: memref<1xindex>) {
  %size = memref.dim %m, %i : memref<8x8xf32>
  %rank = memref.rank %m : memref<8x8xf32>
  %address = memref.extract_aligned_pointer_as_index %m : memref<8x8xf32> -> index
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %m : memref<8x8xf32> -> memref<f32>, index, index, index, index, index
  %aligned = memref.assume_alignment %m, 16 : memref<8x8xf32>
  %apart:2 = memref.distinct_objects %m, %bytes : memref<8x8xf32>, memref<64xi8>
  %vague = memref.cast %m : memref<8x8xf32> to memref<*xf32>
  %far = memref.memory_space_cast %m : memref<8x8xf32> to memref<8x8xf32, 3>
  %row = memref.subview %m[%i, 2] [1, 3] [1, 2] : memref<8x8xf32> to memref<3xf32, strided<[2], offset: ?>>
  %anew = memref.reinterpret_cast %m to offset: [1], sizes: [%i], strides: [2] : memref<8x8xf32> to memref<?xf32, strided<[2], offset: 1>>
  %typed = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?x2xf32>
  %turned = memref.transpose %m (i, j) -> (j, i) : memref<8x8xf32> to memref<8x8xf32, strided<[1, 8]>>
  %listed = memref.reshape %m(%shape) : (memref<8x8xf32>, memref<1xindex>) -> memref<?xf32>
  %flat = memref.collapse_shape %m [[0, 1]] : memref<8x8xf32> into memref<64xf32>
  %split = memref.expand_shape %anew [[0, 1]] output_shape [%i, 2] : memref<?xf32, strided<[2], offset: 1>> into memref<?x2xf32, strided<[4, 2], offset: 1>>
  return
}
