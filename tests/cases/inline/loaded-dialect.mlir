// run: opt --load-dialect-plugin={flow-dialect} -passes=inline
"flow.func"() ({
^entry(%x: i32):
  "flow.branch"(%x)[^negate, ^keep] : (i32) -> ()
^negate:
  %negated = "flow.neg"(%x) : (i32) -> i32
  "flow.return"(%negated) : (i32) -> ()
^keep:
  "flow.return"(%x) : (i32) -> ()
}) {sym_name = "callee"} : () -> ()
"flow.func"() ({
^entry(%y: i32):
  %inlined = "flow.call"(%y) {callee = @callee} : (i32) -> i32
  // Nothing says that this region may have several blocks.
  %kept = "flow.once"() ({
    %inner = "flow.call"(%inlined) {callee = @callee} : (i32) -> i32
    "flow.yield"(%inner) : (i32) -> ()
  }) : () -> i32
  "flow.return"(%kept) : (i32) -> ()
}) {sym_name = "caller"} : () -> ()
