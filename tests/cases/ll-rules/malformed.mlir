// run: opt
// Only the generic form can say these things.
"ll.func"() ({
^entry(%x: i32):
  %wide = "ll.add"(%x, %x) : (i32, i32) -> i64
  %exact = "ll.add"(%x, %x) {exact} : (i32, i32) -> i32
  %asks = "ll.icmp"(%x, %x) {predicate = "about"} : (i32, i32) -> i1
  %slot = "ll.alloca"() {element_type = "i32"} : () -> !ll.ptr
  %lanes = "ll.freeze"(%x) : (i32) -> !ll.vector<i32>
  "ll.call"(%x) {function_type = i32} : (i32) -> ()
  "ll.module_asm"() {value = "nop"} : () -> ()
  "ll.ret"() : () -> ()
}) {sym_name = "f", function_type = !ll.function<!ll.void, i32>} : () -> ()
"ll.fence"() {ordering = "acquire"} : () -> ()
