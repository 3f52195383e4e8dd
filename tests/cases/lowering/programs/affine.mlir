// run: run
func.func @main() -> i32 {
  %c7 = arith.constant 7 : index
  %row = memref.alloca() : memref<8xindex>
  affine.for %i = 0 to 8 {
    %x = affine.apply affine_map<(d0)[s0] -> ((d0 - 4) floordiv 3 + (d0 - 5) mod 3 * 10 + (d0 - s0) ceildiv 2 * 100 + 1000)>(%i)[%c7]
    affine.store %x, %row[7 - %i] : memref<8xindex>
  }
  affine.for %i = max affine_map<()[s0] -> (1, s0 - 9)>()[%c7] to min affine_map<()[s0] -> (s0, 20)>()[%c7] step 2 {
    %x = affine.load %row[%i] : memref<8xindex>
    %y = affine.if affine_set<(d0) : (d0 - 3 >= 0, d0 mod 5 == 0)>(%i) -> index {
      affine.yield %i : index
    } else {
      affine.yield %x : index
    }
    vector.print %y : index
  }
  %least = affine.min affine_map<(d0) -> (d0 * 2, 9, d0 + 4)>(%c7)
  vector.print %least : index

  %c47 = arith.constant 47 : index
  %at:3 = affine.delinearize_index %c47 into (4, %c7, 2) : index, index, index
  vector.print %at#0 : index
  vector.print %at#1 : index
  %same = affine.linearize_index [%at#0, %at#1, %at#2] by (4, %c7, 2) : index
  vector.print %same : index

  %r:2 = affine.parallel (%i, %j) = (0, 1) to (3, 6) step (1, 2) reduce ("addf", "addi") -> (f32, i32) {
    %sum = arith.addi %i, %j : index
    %n = arith.index_cast %sum : index to i32
    %x = arith.sitofp %n : i32 to f32
    affine.yield %x, %n : f32, i32
  }
  vector.print %r#0 : f32
  vector.print %r#1 : i32

  %pair = affine.vector_load %row[2] : memref<8xindex>, vector<2xindex>
  affine.vector_store %pair, %row[6] : memref<8xindex>, vector<2xindex>
  %last = affine.load %row[7] : memref<8xindex>
  vector.print %last : index
  %ok = arith.constant 0 : i32
  return %ok : i32
}
