// run: opt --load-dialect-plugin={flow-dialect} -passes=flow-simplify
"flow.func"() ({
^entry(%x: i32):
  %once = "flow.neg"(%x) : (i32) -> i32
  %result = "flow.scope"() ({
    %twice = "flow.neg"(%once) : (i32) -> i32
    %thrice = "flow.neg"(%twice) : (i32) -> i32
    "flow.yield"(%thrice) : (i32) -> ()
  }) : () -> i32
  "flow.yield"(%result) : (i32) -> ()
^unreached:
  %own = "flow.neg"(%own) : (i32) -> i32
  "flow.yield"(%own) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
