// run: run
memref.global "private" constant @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global "private" @zeros : memref<4xf64> = dense<0.0>

func.func private @show(%m: memref<?x?xi32, strided<[?, ?], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %m, %c0 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %m, %c1 : memref<?x?xi32, strided<[?, ?], offset: ?>>
  scf.for %i = %c0 to %rows step %c1 {
    scf.for %j = %c0 to %columns step %c1 {
      %x = memref.load %m[%i, %j] : memref<?x?xi32, strided<[?, ?], offset: ?>>
      vector.print %x : i32 punctuation <comma>
    }
    vector.print punctuation <newline>
  }
  return
}

func.func private @pick(%first: i1, %a: memref<?xi32>, %b: memref<?xi32>) -> (memref<?xi32>, index) {
  cf.cond_br %first, ^join(%a : memref<?xi32>), ^join(%b : memref<?xi32>)
^join(%m: memref<?xi32>):
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xi32>
  return %m, %size : memref<?xi32>, index
}

func.func private @last_size(%m: memref<*xi32>) -> index {
  %c1 = arith.constant 1 : index
  %rank = memref.rank %m : memref<*xi32>
  %last = arith.subi %rank, %c1 : index
  %size = memref.dim %m, %last : memref<*xi32>
  return %size : index
}

func.func @main() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c6 = arith.constant 6 : index
  %grid = memref.get_global @grid : memref<3x4xi32>

  %corner = memref.subview %grid[%c1, 1] [2, %c2] [1, 2] : memref<3x4xi32> to memref<2x?xi32, strided<[4, 2], offset: ?>>
  %a = memref.cast %corner : memref<2x?xi32, strided<[4, 2], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%a) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %turned = memref.transpose %a (i, j) -> (j, i) : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  call @show(%turned) : (memref<?x?xi32, strided<[?, ?], offset: ?>>) -> ()

  %copy = memref.alloc(%c2, %c2) {alignment = 64} : memref<?x?xi32>
  memref.copy %turned, %copy : memref<?x?xi32, strided<[?, ?], offset: ?>> to memref<?x?xi32>
  %line = memref.collapse_shape %copy [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %second = memref.load %line[%c1] : memref<?xi32>
  vector.print %second : i32

  %flat = memref.collapse_shape %grid [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %all = memref.cast %flat : memref<12xi32> to memref<?xi32>
  %wide = memref.expand_shape %all [[0, 1]] output_shape [2, %c6] : memref<?xi32> into memref<2x?xi32>
  %x = memref.load %wide[%c1, %c1] : memref<2x?xi32>
  vector.print %x : i32

  %false = arith.constant false
  %picked, %size = call @pick(%false, %line, %all) : (i1, memref<?xi32>, memref<?xi32>) -> (memref<?xi32>, index)
  vector.print %size : index
  %row = vector.load %picked[%c6] : memref<?xi32>, vector<4xi32>
  vector.print %row : vector<4xi32>

  %diagonal = memref.reinterpret_cast %grid to offset: [1], sizes: [3], strides: [5] : memref<3x4xi32> to memref<3xi32, strided<[5], offset: 1>>
  %y = memref.load %diagonal[%c2] : memref<3xi32, strided<[5], offset: 1>>
  vector.print %y : i32
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %corner : memref<2x?xi32, strided<[4, 2], offset: ?>> -> memref<i32>, index, index, index, index, index
  vector.print %offset : index
  vector.print %strides#1 : index

  %any = memref.cast %grid : memref<3x4xi32> to memref<*xi32>
  %width = call @last_size(%any) : (memref<*xi32>) -> index
  vector.print %width : index
  %back = memref.cast %any : memref<*xi32> to memref<?x4xi32>
  %z = memref.load %back[%c2, %c0] : memref<?x4xi32>
  vector.print %z : i32

  %shape = memref.alloca() : memref<2xindex>
  memref.store %c6, %shape[%c0] : memref<2xindex>
  memref.store %c2, %shape[%c1] : memref<2xindex>
  %tall = memref.reshape %grid(%shape) : (memref<3x4xi32>, memref<2xindex>) -> memref<?x?xi32>
  %w = memref.load %tall[%c2, %c1] : memref<?x?xi32>
  vector.print %w : i32

  %bytes = memref.alloc() : memref<32xi8>
  %c8 = arith.constant 8 : index
  %doubles = memref.view %bytes[%c8][] : memref<32xi8> to memref<2xf64>
  %half = arith.constant 0.5 : f64
  memref.store %half, %doubles[%c0] : memref<2xf64>
  %c15 = arith.constant 15 : index
  %top = memref.load %bytes[%c15] : memref<32xi8>
  vector.print %top : i8
  %zeros = memref.get_global @zeros : memref<4xf64>
  %zero = memref.load %zeros[%c2] : memref<4xf64>
  vector.print %zero : f64

  %small = memref.alloc() : memref<2xi32>
  memref.store %y, %small[%c1] : memref<2xi32>
  %large = memref.realloc %small : memref<2xi32> to memref<8xi32>
  %kept = memref.load %large[%c1] : memref<8xi32>
  vector.print %kept : i32

  memref.dealloc %large : memref<8xi32>
  memref.dealloc %bytes : memref<32xi8>
  memref.dealloc %copy : memref<?x?xi32>
  %ok = arith.constant 0 : i32
  return %ok : i32
}
