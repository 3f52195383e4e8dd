// run: opt -passes=cse,licm,dce
// The masked ops compute something else than the plain ones, and the write parts the reads.
func.func @merged(%s: f32, %i: index, %v: vector<4xf32>, %k: vector<4xi1>, %b: memref<8xf32>) -> (f32, f32, f32, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>) {
  %sum = vector.reduction <add>, %v : vector<4xf32> into f32
  %again = vector.reduction <add>, %v : vector<4xf32> into f32
  %masked = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %unused = vector.mask %k { vector.reduction <mul>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %read = vector.transfer_read %b[%i], %s : memref<8xf32>, vector<4xf32>
  %reread = vector.transfer_read %b[%i], %s : memref<8xf32>, vector<4xf32>
  %some = vector.mask %k { vector.transfer_read %b[%i], %s : memref<8xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %v, %b[%i] : vector<4xf32>, memref<8xf32> } : vector<4xi1>
  %later = vector.transfer_read %b[%i], %s : memref<8xf32>, vector<4xf32>
  return %sum, %again, %masked, %read, %reread, %some, %later : f32, f32, f32, vector<4xf32>, vector<4xf32>, vector<4xf32>, vector<4xf32>
}
func.func @hoisted(%n: index, %v: vector<4xf32>, %t: tensor<8xf32>) {
  scf.for %i = %n to %n step %n {
    %sum = vector.reduction <add>, %v : vector<4xf32> into f32
    %unused = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<8xf32>
    vector.print %sum : f32
  }
  return
}
