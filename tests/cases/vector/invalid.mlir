// run: opt
#i = affine_map<(i) -> (i)>
#none = affine_map<(i) -> ()>
func.func @f(%s: f32, %i: index, %v: vector<4xf32>, %u: vector<2xf32>, %w: vector<[4]xf32>, %m: vector<2x4xf32>, %k: vector<4xi1>, %o: vector<2xi32>, %b: memref<8xf32>, %gaps: memref<8xf32, strided<[2]>>) {
  vector.contract {indexing_maps = [#i, #i], iterator_types = ["reduction"]} %v, %v, %s : vector<4xf32>, vector<4xf32> into f32
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["reduction"]} %v, %u, %s : vector<4xf32>, vector<2xf32> into f32
  vector.contract {indexing_maps = [#i, #i, #i], iterator_types = ["parallel"]} %v, %v, %v : vector<4xf32>, vector<4xf32> into vector<4xf32>
  vector.contract {indexing_maps = [#i, #i, #none], iterator_types = ["window"]} %v, %v, %s : vector<4xf32>, vector<4xf32> into f32
  vector.outerproduct %w, %v : vector<[4]xf32>, vector<4xf32>
  vector.reduction <xor>, %v : vector<4xf32> into f32
  vector.multi_reduction <add>, %m, %v [1] : vector<2x4xf32> to vector<4xf32>
  vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 2} : vector<2x4xf32>, vector<4xf32>
  vector.broadcast %u : vector<2xf32> to vector<2x4xf32>
  vector.shape_cast %v : vector<4xf32> to vector<[4]xf32>
  vector.bitcast %v : vector<4xf32> to vector<4xi8>
  vector.type_cast %b : memref<8xf32> to memref<2xvector<4xf32>>
  vector.transpose %m, [0, 0] : vector<2x4xf32> to vector<2x2xf32>
  vector.shuffle %v, %u [6] : vector<4xf32>, vector<2xf32>
  vector.interleave %u, %u : vector<2xf32> -> vector<2xf32>
  vector.from_elements %s : vector<2xf32>
  vector.extract %m[2] : vector<4xf32> from vector<2x4xf32>
  vector.insert %s, %m [0] : f32 into vector<2x4xf32>
  vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  vector.insert_strided_slice %u, %v {offsets = [0], strides = [2]} : vector<2xf32> into vector<4xf32>
  vector.scalable.extract %w[1] : vector<2xf32> from vector<[4]xf32>
  vector.constant_mask [0, 1] : vector<2x4xi1>
  vector.create_mask %i : vector<2x4xi1>
  vector.mask %k { vector.fma %v, %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.reduction <add>, %u : vector<2xf32> into f32 } : vector<4xi1> -> f32
  vector.mask %k, %s { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  vector.load %gaps[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  vector.store %v, %b[%i] {alignment = 3} : memref<8xf32>, vector<4xf32>
  vector.maskedstore %b[%i], %k, %u : memref<8xf32>, vector<4xi1>, vector<2xf32>
  vector.scatter %b[%i] [%o], %k, %v : memref<8xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32>
  vector.transfer_read %b[%i], %s : memref<8xf32>, vector<2x4xf32>
  vector.transfer_read %b[%i], %s {in_bounds = [true, true]} : memref<8xf32>, vector<4xf32>
  vector.transfer_write %v, %b[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<4xf32>, memref<8xf32>
  vector.print %s : f32 str "both"
  return
}
