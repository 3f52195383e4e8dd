// run: opt --split-input-file
func.func @f() {
  %a = bufferization.alloc_tensor() : tensor<?xf32>
  return
}
// -----
func.func @f(%m: memref<?xf32>) {
  %a = bufferization.to_tensor %m : memref<?xf32> to tensor<?xi8>
  return
}
// -----
func.func @f(%t: tensor<?xf32>, %m: memref<?xf32>) {
  bufferization.materialize_in_destination %t in %m : (tensor<?xf32>, memref<?xf32>) -> ()
  return
}
// -----
func.func @f(%t: tensor<?xf32>) {
  bufferization.materialize_in_destination %t in %t : (tensor<?xf32>, tensor<?xf32>) -> ()
  return
}
// -----
func.func @f(%m: memref<?xf32>, %c: i1) {
  bufferization.dealloc (%m : memref<?xf32>) if (%c, %c)
  return
}
// -----
func.func private @f(tensor<4xf32> {bufferization.writable = true})
// -----
func.func private @f() attributes {bufferization.manual_deallocation}
