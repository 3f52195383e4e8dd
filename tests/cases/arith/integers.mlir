// run: opt -passes=canonicalize
func.func @constants() -> (i8, i8, i8, vector<2xi8>) {
  %seven = arith.constant -7 : i8
  %two = arith.constant 2 : i8
  %r0 = arith.floordivsi %seven, %two : i8
  %r1 = arith.ceildivsi %seven, %two : i8
  %r2 = arith.shrui %seven, %two : i8
  %list = arith.constant dense<[1, -2]> : vector<2xi8>
  %all = arith.constant dense<100> : vector<2xi8>
  %r3 = arith.muli %list, %all : vector<2xi8>
  return %r0, %r1, %r2, %r3 : i8, i8, i8, vector<2xi8>
}
// None of these has a number for a result.
func.func @undefined() -> (i8, i8, i8) {
  %zero = arith.constant 0 : i8
  %least = arith.constant -128 : i8
  %minus_one = arith.constant -1 : i8
  %r0 = arith.divui %least, %zero : i8
  %r1 = arith.divsi %least, %minus_one : i8
  %r2 = arith.shli %minus_one, %least : i8
  return %r0, %r1, %r2 : i8, i8, i8
}
func.func @identities(%a: i8, %b: i8) -> (i8, i8, i8, i8, i8) {
  %sum = arith.addi %a, %b : i8
  %r0 = arith.subi %sum, %a : i8
  %ones = arith.constant -1 : i8
  %not = arith.xori %a, %ones : i8
  %r1 = arith.andi %not, %a : i8
  %exact = arith.muli %a, %b overflow<nuw> : i8
  %r2 = arith.divui %exact, %b : i8
  %r3 = arith.divsi %exact, %b : i8
  %five = arith.constant 5 : i8
  %less = arith.subi %five, %a : i8
  %r4 = arith.subi %ones, %less : i8
  return %r0, %r1, %r2, %r3, %r4 : i8, i8, i8, i8, i8
}
// 200 fits 8 bits only as an unsigned number.
func.func @flags(%a: i8) -> (i8) {
  %c100 = arith.constant 100 : i8
  %first = arith.addi %a, %c100 overflow<nsw, nuw> : i8
  %r0 = arith.addi %first, %c100 overflow<nsw, nuw> : i8
  return %r0 : i8
}
// An index may have 32 bits or 64, so only the first round trip through one is sure to lose nothing.
func.func @casts(%a: i8, %w: i64, %i: index) -> (i64, i16, i8, i64, index, i8) {
  %wide = arith.extui %a : i8 to i32
  %r0 = arith.extsi %wide : i32 to i64
  %r1 = arith.trunci %wide : i32 to i16
  %small = arith.index_cast %a : i8 to index
  %r2 = arith.index_cast %small : index to i8
  %large = arith.index_cast %w : i64 to index
  %r3 = arith.index_cast %large : index to i64
  %cut = arith.index_cast %i : index to i32
  %r4 = arith.index_cast %cut : i32 to index
  %there = builtin.unrealized_conversion_cast %a : i8 to f32
  %r5 = builtin.unrealized_conversion_cast %there : f32 to i8
  return %r0, %r1, %r2, %r3, %r4, %r5 : i64, i16, i8, i64, index, i8
}
func.func @choices(%a: i8, %b: i8, %c: i1) -> (i8, i8, i1) {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %r0 = arith.select %c, %one, %zero : i8
  %same = arith.cmpi eq, %a, %b : i8
  %r1 = arith.select %same, %a, %b : i8
  %r2 = arith.cmpi slt, %one, %a : i8
  return %r0, %r1, %r2 : i8, i8, i1
}
