// run: opt -passes=canonicalize
func.func @elements(%x: f32, %y: f32, %t: tensor<?xf32>, %i: index) -> (f32, f32, f32) {
  %c1 = arith.constant 1 : index
  %table = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %four = tensor.extract %table[%c1, %c1] : tensor<2x2xf32>
  %pair = tensor.from_elements %x, %y : tensor<2xf32>
  %second = tensor.extract %pair[%c1] : tensor<2xf32>
  %changed = tensor.insert %x into %t[%i] : tensor<?xf32>
  %again = tensor.extract %changed[%i] : tensor<?xf32>
  return %four, %second, %again : f32, f32, f32
}
func.func @slices(%t: tensor<8xf32>, %n: index) -> (tensor<8xf32>, tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %part = tensor.extract_slice %t[1] [%n] [1] : tensor<8xf32> to tensor<?xf32>
  %same = tensor.insert_slice %part into %t[1] [%n] [1] : tensor<?xf32> into tensor<8xf32>
  %size = tensor.dim %part, %c0 : tensor<?xf32>
  %two = tensor.extract_slice %t[%c2] [%c2] [1] : tensor<8xf32> to tensor<?xf32>
  return %same, %two, %size : tensor<8xf32>, tensor<?xf32>, index
}
// With two dynamic sizes, the expansion may split the elements in another way.
func.func @regroups(%t: tensor<?x?xf32>, %m: index, %n: index) -> tensor<?x?xf32> {
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
  %back = tensor.expand_shape %flat [[0, 1]] output_shape [%m, %n] : tensor<?xf32> into tensor<?x?xf32>
  return %back : tensor<?x?xf32>
}
