// run: opt --allow-unregistered-dialect -passes=sccp,dce
func.func @public(%x: i32) -> (i32, i32) {
  %seven = arith.constant 7 : i32
  return %x, %seven : i32, i32
}
func.func private @address_taken(%x: i32) -> i32 {
  return %x : i32
}
func.func private @named_in_an_attribute(%x: i32) -> i32 {
  return %x : i32
}
func.func private @callers_differ(%x: i32) -> i32 {
  return %x : i32
}
func.func private @returns_differ(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  cf.cond_br %c, ^a, ^b
^a:
  return %one : i32
^b:
  return %two : i32
}
func.func private @unknown_exit(%c: i1) -> i32 {
  %one = arith.constant 1 : i32
  cf.cond_br %c, ^a, ^b
^a:
  return %one : i32
^b:
  "x.exit"() : () -> ()
}
func.func private @recursive(%x: i32, %n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %done = arith.cmpi slt, %n, %one : i32
  %r = scf.if %done -> i32 {
    scf.yield %x : i32
  } else {
    %m = arith.subi %n, %one : i32
    %inner = func.call @recursive(%x, %m) : (i32, i32) -> i32
    scf.yield %inner : i32
  }
  return %r : i32
}
func.func private @never_called(%x: i32) -> i32 {
  %r = call @recursive(%x, %x) : (i32, i32) -> i32
  return %x : i32
}
module @inner {
  func.func private @recursive(%x: i32) -> i32 {
    return %x : i32
  }
  func.func @entry() -> i32 {
    %nine = arith.constant 9 : i32
    %r = call @recursive(%nine) : (i32) -> i32
    return %r : i32
  }
}
func.func @entry(%c: i1) {
  %four = arith.constant 4 : i32
  %five = arith.constant 5 : i32
  %address = constant @address_taken : (i32) -> i32
  %a:2 = call @public(%four) : (i32) -> (i32, i32)
  %b = call @address_taken(%four) : (i32) -> i32
  %d = call @named_in_an_attribute(%four) {also = [@named_in_an_attribute]} : (i32) -> i32
  %e = call @callers_differ(%four) : (i32) -> i32
  %f = call @callers_differ(%five) : (i32) -> i32
  %g = call @returns_differ(%c) : (i1) -> i32
  %h = call @unknown_exit(%c) : (i1) -> i32
  %i = call @recursive(%four, %five) : (i32, i32) -> i32
  "x.use"(%address, %a#0, %a#1, %b, %d, %e, %f, %g, %h, %i)
    : ((i32) -> i32, i32, i32, i32, i32, i32, i32, i32, i32, i32) -> ()
  return
}
