// run: opt --load-dialect-plugin={flow-dialect} -passes=sccp,dce
"flow.func"() ({
^entry(%x: i32):
  %zero = "flow.number"() {value = 0} : () -> i32
  "flow.jump"(%zero, %zero)[^head] : (i32, i32) -> ()
^head(%steady: i32, %varying: i32):
  %same = "flow.once"() ({
    %sum = "flow.add"(%steady, %steady) : (i32, i32) -> i32
    "flow.yield"(%sum) : (i32) -> ()
  }) : () -> i32
  %unknown = "flow.scope"() ({
    "flow.yield"(%zero) : (i32) -> ()
  }) : () -> i32
  "flow.branch"(%x, %same, %unknown)[^head, ^exit] : (i32, i32, i32) -> ()
^exit:
  "flow.return"(%same, %varying) : (i32, i32) -> ()
}) {sym_name = "f"} : () -> ()
