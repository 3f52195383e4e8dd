// run: opt
func.func @case0(%a: i8) {
  %0 = index.casts %a : i8 to i16
  return
}
func.func @case1(%i: index) {
  %0 = index.cmp less(%i, %i)
  return
}
