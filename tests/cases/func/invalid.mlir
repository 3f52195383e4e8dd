// run: opt
func.func @public_declaration()
func.func private @bare(i8 {flag})
func.func private @counted(i8) attributes {res_attrs = [{}]}
func.func private @id(i8) -> i8
func.func @case4() {
  call @missing() : () -> ()
  return
}
func.func @case5() {
  %0 = call @id() : () -> i8
  return
}
func.func @case6(%a: i8) {
  call @id(%a) : (i8) -> ()
  return
}
func.func @case7() {
  %0 = constant @id : () -> ()
  return
}
func.func @case8() {
  func.func private @inner()
  return
}
func.func @gives_nothing() -> i8 {
  return
}
