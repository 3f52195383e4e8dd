// run: opt
func.func @all(%t: tensor<?xf32>, %m: memref<?xf32>, %n: index, %c: i1) {
  %fresh = bufferization.alloc_tensor(%n) size_hint=%n {memory_space = 1} : tensor<?xf32>
  %copy = bufferization.alloc_tensor() copy(%t) : tensor<?xf32>
  bufferization.dealloc_tensor %copy : tensor<?xf32>
  %clone = bufferization.clone %m : memref<?xf32> to memref<?xf32>
  %value = bufferization.to_tensor %m restrict writable : memref<?xf32> to tensor<?xf32>
  %buffer = bufferization.to_buffer %t read_only : tensor<?xf32> to memref<?xf32>
  %placed = bufferization.materialize_in_destination %t in %fresh : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<?xf32>, memref<?xf32>) -> ()
  %owns:2 = bufferization.dealloc (%clone : memref<?xf32>) if (%c) retain (%m, %buffer : memref<?xf32>, memref<?xf32>)
  bufferization.dealloc
  return
}
