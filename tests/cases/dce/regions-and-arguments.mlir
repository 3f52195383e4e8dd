// run: opt --load-dialect-plugin={flow-dialect} -passes=dce
"flow.func"() ({
^entry(%x: i32):
  %dead = "flow.neg"(%x) : (i32) -> i32
  %dead_scope = "flow.scope"() ({
    "flow.yield"(%dead) : (i32) -> ()
  }) : () -> i32
  %live = "flow.scope"() ({
    %dead_inside = "flow.neg"(%x) : (i32) -> i32
    "flow.yield"(%x) : (i32) -> ()
  }) : () -> i32
  "flow.jump"(%dead_scope, %live)[^loop] : (i32, i32) -> ()
^loop(%dead_sum: i32, %carried: i32):
  %dead_next = "flow.add"(%dead_sum, %carried) : (i32, i32) -> i32
  "flow.jump"(%x, %dead_next, %carried, %carried)[^loop, ^exit] : (i32, i32, i32, i32) -> ()
^exit(%result: i32):
  "flow.leap"(%result)[^opaque] : (i32) -> ()
^opaque(%kept: i32):
  "flow.yield"() : () -> ()
}) {sym_name = "f"} : () -> ()
