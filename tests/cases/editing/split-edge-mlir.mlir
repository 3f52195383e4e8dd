// run: opt --load-pass-plugin={phiral-test-examples} -passes=split-forks
func.func @pick(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^done(%a : i32), ^done(%b : i32)
^done(%r: i32):
  return %r : i32
}
