// run: run
func.func @main() -> i32 {
  %two = arith.constant 2 : index
  %lanes = arith.constant dense<[7, -7]> : vector<2xi8>
  %low, %high = arith.mulsi_extended %lanes, %lanes : vector<2xi8>
  %picked = scf.index_switch %two -> i32
  case 2 {
    %half = arith.constant 20.5 : f32
    %sum = arith.addf %half, %half : f32
    %whole = arith.fptosi %sum : f32 to i32
    scf.yield %whole : i32
  }
  default {
    %none = ub.poison : i32
    scf.yield %none : i32
  }
  %one = arith.constant 1 : i32
  %is_large = arith.cmpi sgt, %picked, %one : i32
  %next = scf.if %is_large -> i32 {
    %more = arith.addi %picked, %one overflow<nsw> : i32
    scf.yield %more : i32
  } else {
    scf.yield %one : i32
  }
  cf.switch %next : i32, [default: ^end(%one : i32), 42: ^end(%next : i32)]
^end(%status: i32):
  return %status : i32
}
