// run: opt --emit=mir
"mir.function"() ({
  "mir.S_NOP"() {operands = [#mir.reg<killed = unit>]} : () -> ()
}) {sym_name = "f"} : () -> ()
