// run: opt -passes=fold
toy.func @f(%x: i32) -> i32 {
  %big = toy.constant 2147483647 : i32
  %one = toy.constant 1 : i32
  %wrapped = toy.add %big, %one : i32
  %zero = toy.sub %x, %x : i32
  %same = toy.add %x, %zero : i32
  %result = toy.mul %same, %wrapped : i32
  toy.return %result
}
