// run: opt --load-dialect-plugin={flow-dialect} -passes=canonicalize
"flow.func"() ({
^entry(%x: i32, %y: i32):
  %seven = "flow.number"() {value = 7} : () -> i32
  %two = "flow.number"() {value = 2} : () -> i32
  %q, %r = "flow.divide"(%seven, %two) : (i32, i32) -> (i32, i32)
  %neg = "flow.neg"(%x) : (i32) -> i32
  %same = "flow.neg"(%neg) : (i32) -> i32
  %unread = "flow.cell"() : () -> i64
  "flow.write"(%unread, %x) : (i64, i32) -> ()
  %chosen = "flow.once"() ({
    "flow.branch"(%y, %same, %q)[^pass, ^done] : (i32, i32, i32) -> ()
  ^pass(%passed: i32):
    "flow.jump"(%passed)[^done] : (i32) -> ()
  ^done(%value: i32):
    "flow.yield"(%value) : (i32) -> ()
  }) : () -> i32
  "flow.branch"(%r, %chosen)[^taken, ^dead] : (i32, i32) -> ()
^dead:
  "flow.set"(%y) : (i32) -> ()
  "flow.jump"(%y)[^taken] : (i32) -> ()
^taken(%result: i32):
  %sum = "flow.add"(%two, %result) : (i32, i32) -> i32
  "flow.return"(%sum) : (i32) -> ()
}) {sym_name = "f"} : () -> ()
