// run: opt --allow-unregistered-dialect
"builtin.module"() <{sym_name = "outer"}> ({
  "t.first"() : () -> ()
  "builtin.module"() ({
  ^bb0:
  }) {t.empty} : () -> ()
  "t.use"(%shared) : (i32) -> ()
  %shared = "t.define"() : () -> i32
  "t.func"() ({
    "t.use"(%shared) : (i32) -> ()
  }) : () -> ()
}) {t.target = "any"} : () -> ()
