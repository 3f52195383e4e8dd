// run: run
func.func @main() {
  %m = memref.alloca() : memref<2x2xf32>
  affine.for %j = 0 to 3 {
    %x = affine.load %m[0, %j] : memref<2x2xf32>
  }
  return
}
