// run: opt --split-input-file
func.func @f() {
  %a = memref.alloc() : memref<?xf32>
  return
}
// -----
func.func @f() {
  %a = memref.alloc() : memref<4xf32, strided<[?]>>
  return
}
// -----
func.func @f() {
  %a = memref.alloca() {alignment = 3} : memref<f32>
  return
}
// -----
%a = memref.alloca() : memref<f32>
// -----
func.func @f(%i: index, %v: memref<?xf32>) {
  %a = memref.realloc %v(%i) : memref<?xf32> to memref<4xf32>
  return
}
// -----
memref.global @g : memref<2xf32> = "text"
// -----
memref.global "hidden" @g : memref<2xf32>
// -----
func.func @f() {
  %a = memref.get_global @f : memref<f32>
  return
}
// -----
func.func @f(%m: memref<8x8xf32>, %i: index) {
  %a = memref.load %m[%i] : memref<8x8xf32>
  return
}
// -----
func.func @f(%m: memref<8x8xf32>, %v: memref<?xf32>) {
  memref.copy %m, %v : memref<8x8xf32> to memref<?xf32>
  return
}
// -----
func.func @f(%i: index, %x: f32, %v: memref<?xf32>) {
  %a = memref.atomic_rmw addi %x, %v[%i] : (f32, memref<?xf32>) -> f32
  return
}
// -----
func.func @f(%i: index, %v: memref<?xf32>) {
  %a = memref.generic_atomic_rmw %v[%i] : memref<?xf32> { ^b(%c: f32): memref.dealloc %v : memref<?xf32> memref.atomic_yield %c : f32 }
  return
}
// -----
func.func @f(%i: index, %v: memref<?xf32>) {
  memref.dma_start %v[%i], %v[%i], %i, %v[%i], %i : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}
// -----
func.func @f(%v: memref<?xf32>) {
  %a:2 = memref.extract_strided_metadata %v : memref<?xf32> -> memref<f32>, index
  return
}
// -----
func.func @f(%gaps: memref<4x4xf32, strided<[8, 1]>>) {
  %a = memref.cast %gaps : memref<4x4xf32, strided<[8, 1]>> to memref<4x4xf32>
  return
}
// -----
func.func @f(%v: memref<?xf32>) {
  %a = memref.memory_space_cast %v : memref<?xf32> to memref<4xf32, 1>
  return
}
// -----
func.func @f(%m: memref<8x8xf32>) {
  %a = memref.subview %m[6, 0] [3, 1] [1, 1] : memref<8x8xf32> to memref<3xf32, strided<[8], offset: 48>>
  return
}
// -----
func.func @f(%m: memref<8x8xf32>) {
  %a = memref.subview %m[1, 0] [3, 1] [1, 1] : memref<8x8xf32> to memref<3xf32>
  return
}
// -----
func.func @f(%v: memref<?xf32>) {
  %a = memref.reinterpret_cast %v to offset: [1], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32>
  return
}
// -----
func.func @f(%i: index, %b: memref<8xi8>) {
  %a = memref.view %b[%i][] : memref<8xi8> to memref<?xf32>
  return
}
// -----
func.func @f(%m: memref<8x8xf32>) {
  %a = memref.transpose %m (i, j) -> (j, i) : memref<8x8xf32> to memref<8x8xf32>
  return
}
// -----
func.func @f(%m: memref<8x8xf32>, %b: memref<8xi8>) {
  %a = memref.reshape %m(%b) : (memref<8x8xf32>, memref<8xi8>) -> memref<?xf32>
  return
}
// -----
func.func @f(%gaps: memref<4x4xf32, strided<[8, 1]>>) {
  %a = memref.collapse_shape %gaps [[0, 1]] : memref<4x4xf32, strided<[8, 1]>> into memref<16xf32, strided<[1]>>
  return
}
// -----
func.func @f(%i: index, %v: memref<?xf32>) {
  %a = memref.expand_shape %v [[0, 1]] output_shape [%i, 3] : memref<?xf32> into memref<?x2xf32>
  return
}
