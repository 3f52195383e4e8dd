// run: opt
func.func private @external(i32 {my.hint}) -> (i32 {my.other}) attributes {no_inline}
func.func nested @caller(%a: i32 {my.hint}) -> (i32, i32) {
  %direct = call @external(%a) {no_inline} : (i32) -> i32
  %callee = constant @external : (i32) -> i32
  %indirect = call_indirect %callee(%a) : (i32) -> i32
  return %direct, %indirect : i32, i32
}
