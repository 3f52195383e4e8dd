// run: opt -passes=inline,cse,licm,dce
func.func private @clear(%s: f32, %b: memref<4xf32>) {
  linalg.fill ins(%s : f32) outs(%b : memref<4xf32>)
  return
}
// The fill parts the loads. Of the ops on tensors, one leaves the loop and one is unused.
func.func @f(%s: f32, %n: index, %b: memref<4xf32>, %t: tensor<4xf32>) -> (f32, f32, tensor<4xf32>) {
  %before = memref.load %b[%n] : memref<4xf32>
  call @clear(%s, %b) : (f32, memref<4xf32>) -> ()
  %after = memref.load %b[%n] : memref<4xf32>
  %last = scf.for %i = %n to %n step %n iter_args(%sum = %t) -> (tensor<4xf32>) {
    %root = linalg.sqrt ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    %unused = linalg.negf ins(%sum : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    %next = linalg.add ins(%sum, %root : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next : tensor<4xf32>
  }
  return %before, %after, %last : f32, f32, tensor<4xf32>
}
// The counter of the inner nest is not that of the outer one.
func.func @nested(%outer: memref<4xindex>, %inner: memref<2xindex>) {
  linalg.map outs(%outer : memref<4xindex>) (%x: index) {
    %i = linalg.index 0 : index
    linalg.map outs(%inner : memref<2xindex>) (%y: index) {
      %j = linalg.index 0 : index
      linalg.yield %j : index
    }
    linalg.yield %i : index
  }
  return
}
