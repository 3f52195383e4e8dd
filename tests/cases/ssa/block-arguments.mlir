// run: opt --load-dialect-plugin={flow-dialect} -passes=flow-ssa
"flow.func"() ({
^entry(%x: i32, %y: i32):
  "flow.jump"(%x, %y, %x)[^join, ^set, ^join] : (i32, i32, i32) -> ()
^set:
  "flow.set"(%y) : (i32) -> ()
  "flow.jump"(%y)[^join] : (i32) -> ()
^join(%had: i32):
  "flow.jump"()[^left, ^right] : () -> ()
^left:
  "flow.jump"()[^right] : () -> ()
^right:
  %read = "flow.get"() : () -> i32
  "flow.set"(%had) : (i32) -> ()
  "flow.jump"()[^left, ^exit] : () -> ()
^exit:
  "flow.yield"(%read) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
