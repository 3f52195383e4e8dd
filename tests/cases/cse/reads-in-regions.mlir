// run: opt --load-dialect-plugin={flow-dialect} -passes=cse
"flow.func"() ({
^entry(%cell: i64):
  %first = "flow.read"(%cell) : (i64) -> i32
  %inner = "flow.once"() ({
    %same = "flow.read"(%cell) : (i64) -> i32
    "flow.yield"(%same) : (i32) -> ()
  }) : () -> i32
  %still = "flow.read"(%cell) : (i64) -> i32
  "flow.once"() ({
    "flow.write"(%cell, %inner) : (i64, i32) -> ()
    "flow.yield"() : () -> ()
  }) : () -> ()
  %changed = "flow.read"(%cell) : (i64) -> i32
  "flow.return"(%still, %changed) : (i32, i32) -> ()
}) {sym_name = "f"} : () -> ()
