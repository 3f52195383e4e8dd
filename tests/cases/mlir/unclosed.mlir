// run: opt --allow-unregistered-dialect
module {
  "t.op"() : () -> ()
