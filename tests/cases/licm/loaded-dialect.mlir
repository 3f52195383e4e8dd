// run: opt --load-dialect-plugin={flow-dialect} -passes=licm
"flow.func"() ({
^entry(%x: i32, %y: i32):
  "flow.branch"(%x, %x, %y)[^head, ^head] : (i32, i32, i32) -> ()
^head(%i: i32):
  %q, %r = "flow.divide"(%x, %y) : (i32, i32) -> (i32, i32)
  %next = "flow.add"(%i, %r) : (i32, i32) -> i32
  "flow.branch"(%next, %next)[^head, ^exit] : (i32, i32) -> ()
^exit:
  "flow.return"(%q) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
