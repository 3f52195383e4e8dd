// run: opt --verify-roundtrip
#left = affine_map<(m, n, k) -> (m, k)>
#right = affine_map<(m, n, k) -> (k, n)>
#out = affine_map<(m, n, k) -> (m, n)>
#turned = affine_map<(i, j) -> (j, i)>
#repeated = affine_map<(i, j) -> (0, j)>
func.func @arithmetic(%s: f32, %v: vector<4xf32>, %w: vector<[2]xf32>, %m: vector<4x4xf32>) {
  %fma = vector.fma %v, %v, %v : vector<4xf32>
  %product = vector.contract {indexing_maps = [#left, #right, #out], iterator_types = ["parallel", "parallel", "reduction"]} %m, %m, %m {note} : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
  %again = vector.contract {indexing_maps = [#left, #right, #out], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<mul>} %m, %m, %m : vector<4x4xf32>, vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
  %outer = vector.outerproduct %v, %w : vector<4xf32>, vector<[2]xf32>
  %added = vector.outerproduct %v, %v, %m {a, z} : vector<4xf32>, vector<4xf32>
  %scaled = vector.outerproduct %v, %s, %v {kind = #vector.kind<maxnumf>} : vector<4xf32>, f32
  %sum = vector.reduction <add>, %v, %s fastmath<reassoc> : vector<4xf32> into f32
  %rows = vector.multi_reduction <mul>, %m, %v [1] : vector<4x4xf32> to vector<4xf32>
  %running:2 = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 0 : i64} : vector<4x4xf32>, vector<4xf32>
  %step = vector.step : vector<[4]xindex>
  %scale = vector.vscale
  return
}
func.func @shapes(%s: f32, %i: index, %z: vector<f32>, %v: vector<4xf32>, %w: vector<[8]xf32>, %m: vector<2x4xf32>, %b: memref<2x4xf32>) {
  %wide = vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
  %flat = vector.shape_cast %m : vector<2x4xf32> to vector<8xf32>
  %bits = vector.bitcast %m : vector<2x4xf32> to vector<2x16xi8>
  %whole = vector.type_cast %b : memref<2x4xf32> to memref<vector<2x4xf32>>
  %turned = vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %picked = vector.shuffle %v, %flat [11, -1, 0] : vector<4xf32>, vector<8xf32>
  %pair = vector.interleave %z, %z : vector<f32> -> vector<2xf32>
  %even, %odd = vector.deinterleave %w : vector<[8]xf32> -> vector<[4]xf32>
  %made = vector.from_elements %s, %s : vector<1x2xf32>
  %each:4 = vector.to_elements %v : vector<4xf32>
  %one = vector.extract %m[1, %i] : f32 from vector<2x4xf32>
  %only = vector.extract %z[] : f32 from vector<f32>
  %put = vector.insert %v, %m [%i] : vector<4xf32> into vector<2x4xf32>
  %box = vector.extract_strided_slice %m {offsets = [1], sizes = [1], strides = [1]} : vector<2x4xf32> to vector<1x4xf32>
  %boxed = vector.insert_strided_slice %pair, %m {offsets = [1, 2], strides = [1]} : vector<2xf32> into vector<2x4xf32>
  %run = vector.scalable.extract %w[4] : vector<4xf32> from vector<[8]xf32>
  %joined = vector.scalable.insert %v, %w[8] : vector<4xf32> into vector<[8]xf32>
  vector.print %v : vector<4xf32>
  vector.print %s : f32 punctuation <comma>
  vector.print punctuation <open>
  vector.print str "done\0A"
  vector.print
  return
}
func.func @memory(%s: f32, %i: index, %v: vector<4xf32>, %o: vector<4xi32>, %b: memref<?x?xf32>, %t: tensor<8x8xf32>, %z: memref<f32>, %rows: memref<?xvector<4xf32>>) {
  %k = vector.create_mask %i : vector<4xi1>
  %box = vector.constant_mask [1, 2] : vector<4x2xi1>
  %loaded = vector.load %b[%i, %i] {alignment = 16 : i64, nontemporal = true} : memref<?x?xf32>, vector<4xf32>
  vector.store %v, %rows[%i] : memref<?xvector<4xf32>>, vector<4xf32>
  %some = vector.maskedload %b[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %b[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %spread = vector.expandload %b[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %b[%i, %i], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %found = vector.gather %t[%i, %i] [%o], %k, %v : tensor<8x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %b[%i, %i] [%o], %k, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %strewn = vector.scatter %t[%i, %i] [%o], %k, %v : tensor<8x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8x8xf32>
  %row = vector.transfer_read %b[%i, %i], %s : memref<?x?xf32>, vector<4xf32>
  %turned = vector.transfer_read %t[%i, %i], %s, %box {in_bounds = [true, false], permutation_map = #turned} : tensor<8x8xf32>, vector<2x4xf32>
  %copies = vector.transfer_read %b[%i, %i], %s, %k {permutation_map = #repeated} : memref<?x?xf32>, vector<3x4xf32>
  %single = vector.transfer_read %z[], %s : memref<f32>, vector<f32>
  %several = vector.transfer_read %rows[%i], %v : memref<?xvector<4xf32>>, vector<2x4xf32>
  vector.transfer_write %v, %b[%i, %i], %k {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  %written = vector.transfer_write %v, %t[%i, %i] : vector<4xf32>, tensor<8x8xf32>
  %sum = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %read = vector.mask %k, %v { vector.transfer_read %b[%i, %i], %s : memref<?x?xf32>, vector<4xf32> } {note} : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %v, %b[%i, %i] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
  %same = vector.mask %k { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k {} : vector<4xi1>
  return
}
