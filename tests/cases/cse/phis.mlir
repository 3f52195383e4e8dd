// run: opt --load-dialect-plugin={flow-dialect} -passes=cse
"flow.func"() ({
^entry(%x: i32, %y: i32):
  "flow.jump"()[^side, ^join] : () -> ()
^side:
  "flow.jump"()[^join] : () -> ()
^join:
  %a = "flow.phi"(%x, %y)[^entry, ^side] : (i32, i32) -> i32
  %reordered = "flow.phi"(%y, %x)[^side, ^entry] : (i32, i32) -> i32
  %crossed = "flow.phi"(%y, %x)[^entry, ^side] : (i32, i32) -> i32
  "flow.yield"(%a, %reordered, %crossed) : (i32, i32, i32) -> ()
}) {sym_name = "f"} : () -> ()
