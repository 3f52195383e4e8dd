// run: opt --allow-unregistered-dialect -passes=toy-to-ll
"other.box"() ({
  "toy.func"() ({
    "toy.return"() : () -> ()
  }) {sym_name = "boxed", function_type = () -> ()} : () -> ()
}) : () -> ()
"toy.func"() ({
^0(%x: index):
  "toy.return"() : () -> ()
}) {sym_name = "indexed", function_type = (index) -> ()} : () -> ()
"toy.func"() ({
  "toy.return"() : () -> ()
}) {sym_name = "llvm.mine", function_type = () -> ()} : () -> ()
%loose = "toy.constant"() {value = 1 : i64} : () -> i32
"toy.func"() ({
  "toy.return"() : () -> ()
}) {sym_name = "", function_type = () -> ()} : () -> ()
"toy.func"() ({
  "toy.return"() : () -> ()
}) {sym_name = "nul\00inside", function_type = () -> ()} : () -> ()
