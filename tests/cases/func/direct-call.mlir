// run: opt -passes=canonicalize
func.func private @external(i32) -> i32
func.func @caller(%a: i32) -> i32 {
  %callee = constant @external : (i32) -> i32
  %result = call_indirect %callee(%a) : (i32) -> i32
  return %result : i32
}
