// run: opt -passes=cse,licm
func.func private @use(f32, f32, f32)

func.func @buffers(%given: memref<4xf32>, %x: f32, %y: f32, %i: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %own = memref.alloc() : memref<4xf32>
  %view = memref.cast %own : memref<4xf32> to memref<?xf32>
  memref.store %x, %own[%c0] : memref<4xf32>
  memref.store %y, %own[%c1] : memref<4xf32>
  memref.store %y, %given[%i] : memref<4xf32>
  func.call @use(%x, %x, %x) : (f32, f32, f32) -> ()
  %forwarded = memref.load %own[%c0] : memref<4xf32>
  %kept_after_call = memref.load %given[%i] : memref<4xf32>
  memref.store %y, %view[%i] : memref<?xf32>
  %kept_after_view = memref.load %own[%c0] : memref<4xf32>
  func.call @use(%forwarded, %kept_after_call, %kept_after_view) : (f32, f32, f32) -> ()
  return
}

func.func @loop(%given: memref<4xf32>) -> memref<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %own = memref.alloc() : memref<4xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %hoisted = memref.load %given[%c0] : memref<4xf32>
    %kept = memref.load %own[%c0] : memref<4xf32>
    %sum = arith.addf %hoisted, %kept : f32
    memref.store %sum, %own[%i] : memref<4xf32>
  }
  return %own : memref<4xf32>
}
