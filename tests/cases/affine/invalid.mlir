// run: opt --split-input-file
func.func @f(%i: index) {
  %a = affine.apply affine_map<(d0) -> (d0, d0)>(%i)
  return
}
// -----
func.func @f(%i: index) {
  %a = affine.min affine_map<(d0) -> (d0)>(%i, %i)
  return
}
// -----
func.func @f(%m: memref<8xindex>, %i: index) {
  %a = affine.load %m[%i * %i] : memref<8xindex>
  return
}
// -----
func.func @f(%m: memref<8xindex>, %i: index) {
  %a = affine.load %m[%i, 0] : memref<8xindex>
  return
}
// -----
func.func @f() {
  affine.for %j = 0 to 4 { affine.for %k = 0 to %j {} }
  return
}
// -----
func.func @f(%m: memref<8xindex>) {
  affine.for %j = 0 to 4 { %a = affine.load %m[%j] : memref<8xindex> affine.store %a, %m[%a] : memref<8xindex> }
  return
}
// -----
func.func @f() {
  affine.for %j = 0 to 4 { %a = affine.apply affine_map<()[s0] -> (s0)>()[%j] }
  return
}
// -----
func.func @f() {
  affine.for %j = 0 to affine_map<() -> (1, 2)>() {}
  return
}
// -----
func.func @f() {
  affine.for %j = 0 to 4 step -1 {}
  return
}
// -----
func.func @f(%x: f32) {
  %a = affine.if affine_set<() : ()>() -> f32 { affine.yield %x : f32 }
  return
}
// -----
func.func @f() {
  affine.parallel (%j, %k) = (0) to (4) {}
  return
}
// -----
func.func @f(%x: f32) {
  %a = affine.parallel (%j) = (0) to (4) reduce ("addi") -> f32 { affine.yield %x : f32 }
  return
}
// -----
func.func @f(%i: index) {
  %a = affine.delinearize_index %i into (2, 2) : index
  return
}
// -----
func.func @f(%i: index) {
  %a:2 = affine.delinearize_index %i into (0) : index, index
  return
}
// -----
func.func @f(%m: memref<8xindex>, %i: index) {
  affine.dma_wait %m[%i], %i, %i : memref<8xindex>
  return
}
