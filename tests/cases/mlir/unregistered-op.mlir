// run: opt
"t.op"() : () -> ()
