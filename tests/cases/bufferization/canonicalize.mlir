// run: opt -passes=canonicalize
func.func @round_trips(%m: memref<4xf32>, %t: tensor<4xf32>) -> (memref<4xf32>, tensor<4xf32>, i1) {
  %false = arith.constant false
  %value = bufferization.to_tensor %m : memref<4xf32> to tensor<4xf32>
  %same = bufferization.to_buffer %value : tensor<4xf32> to memref<4xf32>
  %buffer = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  %again = bufferization.to_tensor %buffer : memref<4xf32> to tensor<4xf32>
  %owns = bufferization.dealloc (%m : memref<4xf32>) if (%false) retain (%m : memref<4xf32>)
  return %same, %again, %owns : memref<4xf32>, tensor<4xf32>, i1
}
