// run: opt --load-dialect-plugin={flow-dialect} -passes=cse
"flow.func"() ({
^entry(%x: i32):
  %outer = "flow.any"() : () -> i32
  %first = "flow.scope"() ({
    %merged = "flow.any"() : () -> i32
    %inner = "flow.neg"(%merged) : (i32) -> i32
    "flow.yield"(%inner) : (i32) -> ()
  }) : () -> i32
  %after = "flow.neg"(%outer) : (i32) -> i32
  "flow.island"() ({
    %own = "flow.any"() : () -> i32
    %merged_with_own = "flow.any"() : () -> i32
    "flow.yield"(%merged_with_own) : (i32) -> ()
  }) : () -> ()
  %merged_again = "flow.any"() : () -> i32
  "flow.yield"(%first, %after, %merged_again) : (i32, i32, i32) -> ()
}) {sym_name = "f"} : () -> ()
