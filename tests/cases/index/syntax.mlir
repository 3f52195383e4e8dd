// run: opt
func.func @all(%i: index) {
  %0 = index.add %i, %i
  %1 = index.sub %i, %i
  %2 = index.mul %i, %i
  %3 = index.divs %i, %i
  %4 = index.divu %i, %i
  %5 = index.ceildivs %i, %i
  %6 = index.ceildivu %i, %i
  %7 = index.floordivs %i, %i
  %8 = index.rems %i, %i
  %9 = index.remu %i, %i
  %10 = index.maxs %i, %i
  %11 = index.maxu %i, %i
  %12 = index.mins %i, %i
  %13 = index.minu %i, %i
  %14 = index.shl %i, %i
  %15 = index.shrs %i, %i
  %16 = index.shru %i, %i
  %17 = index.and %i, %i
  %18 = index.or %i, %i
  %19 = index.xor %i, %i
  %20 = index.constant -4
  %21 = index.bool.constant false
  %22 = index.sizeof
  %23 = index.cmp uge(%i, %i) {note}
  %24 = index.casts %i : index to si8
  %25 = index.castu %i : index to i64
  return
}
