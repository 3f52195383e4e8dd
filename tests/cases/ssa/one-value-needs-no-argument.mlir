// run: opt --load-dialect-plugin={flow-dialect} -passes=flow-ssa
"flow.func"() ({
^entry(%x: i32):
  "flow.set"(%x) : (i32) -> ()
  "flow.jump"()[^left, ^right, ^again] : () -> ()
^left:
  "flow.jump"()[^right] : () -> ()
^right:
  %read = "flow.get"() : () -> i32
  "flow.jump"()[^left, ^exit] : () -> ()
^again:
  "flow.set"(%x) : (i32) -> ()
  "flow.jump"()[^left] : () -> ()
^exit:
  "flow.yield"(%read) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
