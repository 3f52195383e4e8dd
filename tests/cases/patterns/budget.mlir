// run: opt --load-dialect-plugin={flow-dialect} -passes=flow-quarrel
"flow.func"() ({
^entry(%x: i32, %y: i32):
  %once = "flow.neg"(%x) : (i32) -> i32
  %twice = "flow.neg"(%once) : (i32) -> i32
  %sum = "flow.add"(%twice, %y) : (i32, i32) -> i32
  "flow.yield"(%sum) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
