// run: opt -passes=canonicalize
func.func @sizes(%n: index) -> (memref<?x?xf32>, index, index, f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.alloc(%c4, %n) : memref<?x?xf32>
  %rows = memref.dim %m, %c0 : memref<?x?xf32>
  %columns = memref.dim %m, %c1 : memref<?x?xf32>
  %row = memref.subview %m[%c1, 0] [1, %c4] [1, 1] : memref<?x?xf32> to memref<?xf32, strided<[1], offset: ?>>
  %x = memref.load %row[%c0] : memref<?xf32, strided<[1], offset: ?>>
  return %m, %rows, %columns, %x : memref<?x?xf32>, index, index, f32
}
func.func @views(%m: memref<2x3xf32>) -> memref<2x3xf32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<2x3xf32> into memref<6xf32>
  %back = memref.expand_shape %flat [[0, 1]] output_shape [2, 3] : memref<6xf32> into memref<2x3xf32>
  %all = memref.subview %back[0, 0] [2, 3] [1, 1] : memref<2x3xf32> to memref<2x3xf32>
  %turned = memref.transpose %all (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  %again = memref.transpose %turned (i, j) -> (j, i) : memref<3x2xf32, strided<[1, 3]>> to memref<2x3xf32>
  memref.copy %again, %m : memref<2x3xf32> to memref<2x3xf32>
  return %again : memref<2x3xf32>
}
// The constant stays an operand, since the verifier would refuse it as a number.
func.func @outside(%m: memref<4xf32>) -> memref<1xf32, strided<[1], offset: ?>> {
  %c9 = arith.constant 9 : index
  %view = memref.subview %m[%c9] [1] [1] : memref<4xf32> to memref<1xf32, strided<[1], offset: ?>>
  return %view : memref<1xf32, strided<[1], offset: ?>>
}
memref.global "private" constant @fixed : memref<2xi8> = dense<[5, 6]>
memref.global "private" @changing : memref<2xi8> = dense<[5, 6]>
func.func @globals(%i: index) -> (i8, i8, i8, i8) {
  %c0 = arith.constant 0 : index
  %fixed = memref.get_global @fixed : memref<2xi8>
  %changing = memref.get_global @changing : memref<2xi8>
  %five = memref.load %fixed[%c0] : memref<2xi8>
  %six = affine.load %fixed[1] : memref<2xi8>
  %either = memref.load %fixed[%i] : memref<2xi8>
  %any = memref.load %changing[%c0] : memref<2xi8>
  return %five, %six, %either, %any : i8, i8, i8, i8
}
func.func @rebuilt(%m: memref<4xf32>) -> memref<?xf32> {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index, index, index
  %same = memref.reinterpret_cast %base to offset: [0], sizes: [%size], strides: [1] : memref<f32> to memref<?xf32>
  return %same : memref<?xf32>
}
