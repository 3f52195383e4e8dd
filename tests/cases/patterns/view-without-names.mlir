// run: opt --load-dialect-plugin={flow-dialect} -passes=flow-halve
"flow.func"() ({
^entry(%x: i32, %y: i32):
  %double = "flow.add"(%x, %x) : (i32, i32) -> i32
  %sum = "flow.add"(%double, %y) : (i32, i32) -> i32
  "flow.yield"(%sum) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
