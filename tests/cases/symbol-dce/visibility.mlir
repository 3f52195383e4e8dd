// run: opt --allow-unregistered-dialect -passes=symbol-dce
module @library {
  "toy.func"() ({
    "toy.return"() : () -> ()
  }) {function_type = () -> (), sym_name = "used_from_outside", sym_visibility = "nested"} : () -> ()
  "toy.func"() ({
    "toy.return"() : () -> ()
  }) {function_type = () -> (), sym_name = "same_name", sym_visibility = "private"} : () -> ()
  "toy.func"() ({
    "toy.return"() : () -> ()
  }) {function_type = () -> (), sym_name = "unused", sym_visibility = "nested"} : () -> ()
}
module @hidden attributes {sym_visibility = "private"} {
  toy.func @public_in_vain() {
    toy.return
  }
}
module @emptied {
  "toy.func"() ({
    "toy.return"() : () -> ()
  }) {function_type = () -> (), sym_name = "unused", sym_visibility = "private"} : () -> ()
}
"toy.func"() ({
  "toy.return"() : () -> ()
}) {function_type = () -> (), sym_name = "same_name", sym_visibility = "private"} : () -> ()
"other.thing"() {sym_name = "unknown", sym_visibility = "private"} : () -> ()
"other.user"() {near = @same_name, far = @library::@used_from_outside} : () -> ()
