// run: opt --allow-unregistered-dialect --split-input-file
#a = dense<[1, 2, 3]> : tensor<2xi8>
// -----
#a = dense<[[1], [2, 3]]> : tensor<2x2xi8>
// -----
#a = dense<[[1], 2]> : tensor<2x1xi8>
// -----
#a = dense<256> : tensor<2xi8>
// -----
#a = dense<1> : tensor<2xf32>
// -----
#a = dense<1> : tensor<?xi8>
// -----
#a = dense<"0x010203"> : tensor<2xi8>
// -----
#a = sparse<[[2]], [1]> : tensor<2xi8>
// -----
#a = array<i7: 1>
// -----
#a = 0x10000 : f16
// -----
#a = affine_map<(i, j) -> (i * j)>
// -----
#a = affine_map<(i, j) -> (i mod j)>
// -----
#a = affine_map<(i)[i] -> (i)>
// -----
!a = vector<0xi8>
// -----
!a = tensor<4xtensor<i8>>
// -----
!a = memref<4xi8, strided<[1, 1]>>
// -----
!a = memref<4xi8, 1, strided<[1]>>
// -----
"t.a"() : () -> () loc(#a) #a = true
// -----
%a = "t.a"() : () -> !t.s<"a b"> "t.b"(%a) : (!t.s<"ab">) -> ()
// -----
{-# dialect_resources: {builtin: {blob: "0x01"}} #-}
