// run: opt --verify-roundtrip --mlir-print-debuginfo --disable-output
func.func @unsorted(%x: i32) -> i32 attributes {my.last, my.first = 1} {
  %sum = arith.addi %x, %x {my.z, my.a} : i32
  return %sum : i32
}

// Its own syntax has no place for the label, nor for the alias.
#ten = affine_map<() -> (10)>
"func.func"() <{function_type = (i32) -> (), sym_name = "labelled"}> ({
^start(%x: i32):
  affine.for %i = 0 to #ten() {
  }
  func.return
}) : () -> ()
