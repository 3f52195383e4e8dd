// run: opt --load-dialect=../../../book/src/fx/zip.pest
func.func @narrows(%bytes: memref<4xi8>, %words: memref<4xi32>) {
  zip.accumulate %words, %bytes : memref<4xi32>, memref<4xi8>
  return
}
