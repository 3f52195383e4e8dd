// run: opt -passes=mem2reg
func.func @merges(%c: i1, %x: i32, %y: i32) -> i32 {
  %slot = memref.alloca() : memref<i32>
  %address = memref.alloca() : memref<memref<i32>>
  memref.store %slot, %address[] : memref<memref<i32>>
  memref.store %x, %slot[] : memref<i32>
  cf.cond_br %c, ^other, ^end
^other:
  %same = memref.load %address[] : memref<memref<i32>>
  memref.store %y, %same[] : memref<i32>
  cf.br ^end
^end:
  %result = memref.load %slot[] : memref<i32>
  return %result : i32
}
func.func @nested(%x: i32, %out: memref<4xi32>) -> (i32, i32) {
  %read = memref.alloca() : memref<i32>
  %written = memref.alloca() : memref<i32>
  %unset = memref.load %read[] : memref<i32>
  memref.store %x, %read[] : memref<i32>
  affine.for %i = 0 to 4 {
    %item = memref.load %read[] : memref<i32>
    memref.store %item, %written[] : memref<i32>
  }
  %last = memref.load %written[] : memref<i32>
  return %unset, %last : i32, i32
}
