// run: opt --load-dialect-plugin={flow-dialect} -passes=flow-ssa
"flow.func"() ({
^entry(%x: i32):
  "flow.leap"()[^set, ^join] : () -> ()
^set:
  "flow.set"(%x) : (i32) -> ()
  "flow.jump"()[^join] : () -> ()
^join:
  %read = "flow.get"() : () -> i32
  "flow.yield"(%read) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
