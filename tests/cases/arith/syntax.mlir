// run: opt
func.func @integers(%a: i32, %v: vector<[4]xindex>, %c: i1, %m: vector<[4]xi1>) {
  %0 = arith.addi %a, %a : i32
  %1 = arith.subi %a, %a : i32
  %2 = arith.muli %a, %a : i32
  %3 = arith.divsi %a, %a : i32
  %4 = arith.divui %a, %a : i32
  %5 = arith.ceildivsi %a, %a : i32
  %6 = arith.ceildivui %a, %a : i32
  %7 = arith.floordivsi %a, %a : i32
  %8 = arith.remsi %a, %a : i32
  %9 = arith.remui %a, %a : i32
  %10 = arith.andi %a, %a : i32
  %11 = arith.ori %a, %a : i32
  %12 = arith.xori %a, %a : i32
  %13 = arith.shli %a, %a : i32
  %14 = arith.shrsi %a, %a : i32
  %15 = arith.shrui %a, %a : i32
  %16 = arith.maxsi %a, %a : i32
  %17 = arith.maxui %a, %a : i32
  %18 = arith.minsi %a, %a : i32
  %19 = arith.minui %a, %a : i32
  %20:2 = arith.mulsi_extended %a, %a : i32
  %21:2 = arith.mului_extended %a, %a : i32
  %22 = arith.addi %v, %v overflow<nsw, nuw> {note} : vector<[4]xindex>
  %23 = arith.shrui %a, %a exact : i32
  %24:2 = arith.addui_extended %a, %a : i32, i1
  %25 = arith.cmpi ule, %v, %v : vector<[4]xindex>
  %26 = arith.select %c, %v, %v : vector<[4]xindex>
  %27 = arith.select %m, %v, %v : vector<[4]xi1>, vector<[4]xindex>
  %28 = arith.constant true
  %29 = arith.constant {note} dense<[1, 2]> : tensor<2xi8>
  return
}
func.func @floats(%x: f32, %t: tensor<?xf16>) {
  %0 = arith.addf %x, %x : f32
  %1 = arith.subf %x, %x : f32
  %2 = arith.mulf %x, %x : f32
  %3 = arith.divf %x, %x : f32
  %4 = arith.remf %x, %x : f32
  %5 = arith.maximumf %x, %x : f32
  %6 = arith.minimumf %x, %x : f32
  %7 = arith.maxnumf %x, %x : f32
  %8 = arith.minnumf %x, %x : f32
  %9 = arith.negf %t fastmath<nnan,nsz> : tensor<?xf16>
  %10 = arith.cmpf true, %x, %x fastmath<fast> : f32
  %11 = arith.constant 5.000000e-01 : bf16
  return
}
func.func @casts(%a: i32, %x: f32, %s: f8E8M0FNU, %m: memref<?xindex>) {
  %0 = arith.extsi %a : i32 to i64
  %1 = arith.extui %a : i32 to i33
  %2 = arith.trunci %a overflow<nuw> : i32 to i1
  %3 = arith.extf %x fastmath<contract> : f32 to f64
  %4 = arith.truncf %x toward_zero : f32 to f16
  %5 = arith.sitofp %a : i32 to f16
  %6 = arith.uitofp %a : i32 to f16
  %7 = arith.fptosi %x : f32 to i8
  %8 = arith.fptoui %x : f32 to i8
  %9 = arith.index_cast %m : memref<?xindex> to memref<?xi32>
  %10 = arith.index_castui %a : i32 to index
  %11 = arith.bitcast %x : f32 to i32
  %12 = arith.scaling_extf %x, %s : f32, f8E8M0FNU to f64
  %13 = arith.scaling_truncf %x, %s upward : f32, f8E8M0FNU to f4E2M1FN
  %14 = builtin.unrealized_conversion_cast %a, %x : i32, f32 to i64 {note}
  %15 = builtin.unrealized_conversion_cast to i1
  return
}
