// run: opt --load-dialect-plugin={probe-dialect}
%a, %b = probe.make : !probe.row<4 x i8>, !probe.pair<i1, "two">
%c:2 = probe.make(%a, %b) : (i32) -> i32, tensor<?xf32> loc("here")
probe.make
probe.tagged up "text" @target #probe.modes<up|down>, 1.5 : f32
probe.tagged down "" @"a b" [1, {a}], dense<1> : vector<2xi8> {extra = 1 : i8}
probe.tight %c#0+%c#0
probe.scopes {
  probe.jump ^next(%a)
^next(%arrived: !probe.row<4 x i8>):
  probe.tight %later+%later
} otherwise {
^only(%argument: i1):
}
probe.scopes {
  probe.make
}
%later = probe.make : i8

// The syntax has no place for these, so they stay generic.
"probe.tagged"() {mode = "sideways", text = "", target = @t, any, typed} : () -> ()
"probe.tagged"() {mode = "up", text = "", target = @t, any = 1 : i8, typed} : () -> ()
"probe.make"() {extra, modes = #phiral.node<"probe.modes", []>} : () -> ()
