// run: opt --load-dialect=../../plugins/kit-dialect/kit.pest --verify-roundtrip
// What its rule cannot hold leaves an op in the generic form.
"kit.func"() <{function_type = (i32) -> (), sym_name = "f", sym_visibility = "secret"}> ({
^0(%a: i32):
  %inherent = "kit.compare"(%a, %a) {order = 5 : i64} : (i32, i32) -> i1
  %stranger = "kit.and"(%a, %a) <{unknown = 1 : i8}> : (i32, i32) -> i32
  %needs_rust = "kit.half"(%a) : (i32) -> i16
  "kit.return"() : () -> ()
}) : () -> ()
toy.func @typed() -> i32 {
  %one = "toy.constant"() {value = 1 : i32} : () -> i32
  toy.return %one
}
