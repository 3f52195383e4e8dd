// run: opt -passes=inline
// Inside a loop, the bound would no longer be a symbol.
func.func private @clear(%m: memref<?xf32>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %m[%i] : memref<?xf32>
  }
  return
}
func.func @caller(%m: memref<?xf32>, %n: index, %x: f32) {
  call @clear(%m, %n, %x) : (memref<?xf32>, index, f32) -> ()
  affine.for %j = 0 to 4 {
    func.call @clear(%m, %j, %x) : (memref<?xf32>, index, f32) -> ()
  }
  return
}
