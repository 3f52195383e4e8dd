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

// Two slots lengthen edges that pass a value already, and one target is named twice.
func.func @falls_through(%x: i32, %y: f32) -> (i32, f32) {
  %int = memref.alloca() : memref<i32>
  %float = memref.alloca() : memref<f32>
  memref.store %x, %int[] : memref<i32>
  memref.store %y, %float[] : memref<f32>
  cf.switch %x : i32, [default: ^last(%x : i32), 1: ^first, 2: ^second, 3: ^second]
^first:
  %old = memref.load %float[] : memref<f32>
  %negated = arith.negf %old : f32
  memref.store %negated, %float[] : memref<f32>
  cf.br ^second
^second:
  %held = memref.load %int[] : memref<i32>
  %doubled = arith.addi %held, %held : i32
  memref.store %doubled, %int[] : memref<i32>
  cf.br ^last(%held : i32)
^last(%passed: i32):
  %a = memref.load %int[] : memref<i32>
  %b = memref.load %float[] : memref<f32>
  %sum = arith.addi %a, %passed : i32
  return %sum, %b : i32, f32
}
